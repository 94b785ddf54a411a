//! The server behind `corelab serve`: the book's files, and the playground's protocol.

mod address;
mod book;
mod guard;
mod http;
mod notebooks;
mod processes;
mod protocol;

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

pub use self::address::Address;
pub use self::book::Book;
use self::guard::Names;
pub use self::guard::Token;
use self::http::{Reply, Request};
pub use self::notebooks::{Notebooks, Port as NotebookPort, State as NotebookState};
use self::protocol::Action;
use crate::grader::playground::Playground;

const RUNS_AT_ONCE: usize = 2;
const CONNECTIONS_AT_ONCE: usize = 64;

pub struct Server {
    names: Names,
    /// Whether the user's own processes may have the token for the asking.
    trusts_own_user: bool,
    book: Book,
    token: Token,
    /// Or why no code can run here.
    playground: Result<Playground, String>,
    notebooks: Notebooks,
    runs: Quota,
    connections: Quota,
    stopping: AtomicBool,
}

impl Server {
    pub fn new(
        (address, port): (&Address, u16),
        book: Book,
        token: Token,
        playground: Result<Playground, String>,
        notebooks: Notebooks,
    ) -> Arc<Server> {
        Arc::new(Server {
            names: Names::new(address, port),
            trusts_own_user: address.is_direct(),
            book,
            token,
            playground,
            notebooks,
            runs: Quota::new(RUNS_AT_ONCE),
            connections: Quota::new(CONNECTIONS_AT_ONCE),
            stopping: AtomicBool::new(false),
        })
    }

    pub fn notebooks(&self) -> &Notebooks {
        &self.notebooks
    }

    /// Answers each connection on a thread of its own, until the process ends.
    pub fn listen(self: Arc<Self>, listener: TcpListener) {
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                // Out of descriptors, most likely.
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let Some(share) = self.connections.take() else {
                let why = format!("The server has its limit of {CONNECTIONS_AT_ONCE} connections.");
                http::turn_away(&stream, &Reply::refusal(503, why));
                continue;
            };
            let server = self.clone();
            _ = thread::Builder::new().spawn(move || {
                http::converse(&stream, |request| server.answer(request, &stream));
                drop(share);
            });
        }
    }

    /// Returns once no process that the server started is left, nor any run's folder.
    pub fn stop(&self) {
        self.stopping.store(true, Relaxed);
        processes::adopt_orphans();
        self.notebooks.stop();
        processes::end_all(|| self.runs.is_idle());
        self.notebooks.remove_files();
    }

    fn answer(&self, request: &mut Request, stream: &TcpStream) -> Result<Reply, Reply> {
        self.names.check_host(request)?;
        match (request.method.as_str(), Action::at(&request.path)) {
            ("POST", Some(action)) => self.run(action, request),
            (_, Some(_)) => Err(Reply::refusal(405, "Use POST here.").with("Allow", "POST")),
            ("GET", None) if request.path == "/session.json" => self.session(request, stream),
            ("GET" | "HEAD", None) => Ok(self.book.page(&request.path)),
            _ => Err(Reply::refusal(404, "This server has no such service.")),
        }
    }

    /// What the book's script needs to know.
    fn session(&self, request: &Request, stream: &TcpStream) -> Result<Reply, Reply> {
        self.names.check_origin(request)?;
        if !(self.trusts_own_user && guard::is_own_user(stream)) {
            self.token.check(request)?;
        }
        Ok(Reply::json(&json!({
            "token": self.token.as_str(),
            "helgrind": self.playground.as_ref().is_ok_and(Playground::has_valgrind),
            "notebooks": self.notebooks.state(),
        })))
    }

    fn run(&self, action: Action, request: &mut Request) -> Result<Reply, Reply> {
        self.names.check_origin(request)?;
        self.token.check(request)?;
        let body = request.body()?;
        let playground = (self.playground.as_ref()).map_err(|why| Reply::refusal(503, why))?;
        let _share = self.runs.take().ok_or_else(|| {
            let why = format!("{RUNS_AT_ONCE} programs are running, which is the limit. Try again when one has ended.");
            Reply::refusal(429, why)
        })?;
        let stopping = || Reply::refusal(503, "The server is stopping.");
        if self.stopping.load(Relaxed) {
            return Err(stopping());
        }
        let reply = action.perform(playground, &body);
        // What a killed run reports is no verdict on its code.
        match self.stopping.load(Relaxed) {
            true => Err(stopping()),
            false => reply,
        }
    }
}

/// Relaxed throughout: the count guards no memory.
struct Quota {
    most: usize,
    taken: Arc<AtomicUsize>,
}

struct Share(Arc<AtomicUsize>);

impl Quota {
    fn new(most: usize) -> Quota {
        Quota {
            most,
            taken: Arc::default(),
        }
    }

    fn take(&self) -> Option<Share> {
        let one_more = |taken| (taken < self.most).then_some(taken + 1);
        self.taken.try_update(Relaxed, Relaxed, one_more).ok()?;
        Some(Share(self.taken.clone()))
    }

    fn is_idle(&self) -> bool {
        self.taken.load(Relaxed) == 0
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
