use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::show;
use crate::cli::ServeArgs;
use crate::grader::playground::Playground;
use crate::serve::{Book, NotebookPort, NotebookState, Notebooks, Server, Token};
use crate::workspace;

pub fn run(args: &ServeArgs) -> Result<u8> {
    let book = Book::find(args.book.as_deref())?;
    let workspace = match &args.from {
        Some(path) => Some(workspace_at(path)?),
        None => workspace::find(),
    };
    let listener = bind(args.address.listen, args.port)?;
    let port = listener.local_addr()?.port();
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    let token = Token::new()?;
    let link = format!("{}/?token={}", args.address.origin(port), token.as_str());

    let playground = Playground::new().map_err(|error| format!("No code can run: {error:#}"));
    let listings = match &playground {
        Ok(found) if found.has_valgrind() => "They run here, in the sandbox.",
        Ok(_) => "They run here, in the sandbox. Helgrind is off: Valgrind is not installed.",
        Err(why) => why,
    };
    show(format!("Book       {link}\nListings   {listings}"))?;

    let notebook_port = match (args.notebook_port, args.port) {
        (Some(chosen), _) => NotebookPort::Exactly(chosen),
        (None, 0) => NotebookPort::FirstFreeFrom(0),
        (None, port) => NotebookPort::FirstFreeFrom(port.wrapping_add(1)),
    };
    let notebooks = Notebooks::start(workspace.as_deref(), &args.address, notebook_port);
    let server = Server::new((&args.address, port), book, token, playground, notebooks);
    let (listening, announcing) = (server.clone(), server.clone());
    thread::spawn(move || listening.listen(listener));
    thread::spawn(move || announce(announcing.notebooks()));

    signals.forever().next();
    server.stop();
    Ok(0)
}

fn bind(address: Ipv4Addr, port: u16) -> Result<TcpListener> {
    TcpListener::bind((address, port)).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is taken, perhaps by another `corelab serve`. Stop that, or choose another with `--port N`"
        ),
        _ => anyhow!("cannot listen on port {port}: {error}. Choose another with `--port N`"),
    })
}

/// The workspace that holds `path`, which may be a lab's folder.
fn workspace_at(path: &Path) -> Result<PathBuf> {
    let shown = path.display();
    let real = (path.canonicalize()).with_context(|| format!("cannot open {shown}"))?;
    let is_workspace = |dir: &&Path| dir.join("labkit/Cargo.toml").is_file();
    let found = real.ancestors().find(is_workspace).map(Path::to_owned);
    found.with_context(|| format!("{shown} is not a workspace. Make one with `corelab init DIR`"))
}

/// JupyterLab takes some seconds to start, and the book does not wait for it.
fn announce(notebooks: &Notebooks) -> Result<()> {
    loop {
        match notebooks.state() {
            NotebookState::Starting => thread::sleep(Duration::from_millis(100)),
            NotebookState::Ready { url: line } | NotebookState::Absent { why: line } => {
                return show(format!("Notebooks  {line}\nPress Ctrl-C to stop."));
            }
        }
    }
}
