//! `corelab serve`, called as the book calls it.

mod checkers;
mod forwarded;
mod guards;
mod lifecycle;
mod limits;
mod protocol;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{BINARY, Desk};

/// A server with a book of one page, and a temporary folder of its own.
struct Served {
    process: Child,
    said: BufReader<ChildStdout>,
    port: u16,
    token: String,
    desk: Desk,
}

#[derive(Debug)]
struct Reply {
    status: u16,
    head: String,
    body: String,
}

fn desk_with_a_book() -> Desk {
    let desk = Desk::new();
    desk.write("book/index.html", "<head></head>front page");
    fs::create_dir(desk.path("tmp")).unwrap();
    desk
}

fn serve(desk: &Desk) -> Command {
    let mut command = desk.command(BINARY);
    command.args(["serve", "--port", "0", "--book", "book"]);
    command.env("TMPDIR", desk.path("tmp"));
    command
}

impl Served {
    fn new() -> Served {
        let desk = desk_with_a_book();
        Served::start(&mut serve(&desk), desk)
    }

    fn start(command: &mut Command, desk: Desk) -> Served {
        Served::start_at(("http://127.0.0.1:", "/?token="), command, desk)
    }

    /// Its link must have these on either side of the port.
    fn start_at((before, after): (&str, &str), command: &mut Command, desk: Desk) -> Served {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut served = Served {
            said: BufReader::new(process.stdout.take().unwrap()),
            process,
            port: 0,
            token: String::new(),
            desk,
        };
        let link = served.line("Book");
        let address = link.strip_prefix(before).unwrap();
        let (port, token) = address.split_once(after).unwrap();
        (served.port, served.token) = (port.parse().unwrap(), token.to_owned());
        served
    }

    /// What it prints after this word.
    fn line(&mut self, lead: &str) -> String {
        let mut lines = self.said.by_ref().lines().map(Result::unwrap);
        let found = lines.find_map(|line| Some(line.strip_prefix(lead)?.trim().to_owned()));
        found.unwrap_or_else(|| panic!("the server ended without a line for {lead}"))
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    fn send(&self, request: &str) -> Reply {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        Reply::read(stream)
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path} HTTP/1.1\r\n{}\r\n", self.host()))
    }

    fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}\r\n", self.port)
    }

    fn bearer(&self) -> String {
        format!("Authorization: Bearer {}\r\n", self.token)
    }

    fn post_with(&self, path: &str, headers: &str, body: &str) -> Reply {
        let length = body.len();
        self.send(&format!(
            "POST {path} HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn post(&self, path: &str, body: &Value) -> Reply {
        self.post_with(path, &(self.host() + &self.bearer()), &body.to_string())
    }

    fn run(&self, code: &str) -> Value {
        self.post("/execute", &request(code, json!({}))).json()
    }

    /// How many programs that made the file `begun` are still there.
    fn programs_begun(&self) -> usize {
        let folders = fs::read_dir(self.desk.path("tmp")).unwrap().flatten();
        folders
            .filter(|it| it.path().join("begun").exists())
            .count()
    }

    fn signal(&self, signal: i32) {
        // SAFETY: it takes no pointer, and the child has not been reaped.
        unsafe { libc::kill(self.process.id() as i32, signal) };
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            self.signal(libc::SIGTERM);
            _ = self.process.wait();
        }
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Reply {
        let mut text = String::new();
        // A reset may follow a refusal.
        _ = stream.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
        Reply {
            status: head.get(9..12).map_or(0, |code| code.parse().unwrap()),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, status: u16, reason: &str) {
        assert_eq!(self.status, status, "{self:?}");
        let body: Value = serde_json::from_str(&self.body).unwrap();
        assert_has(&body["error"], reason);
    }
}

/// What the book's Run button sends, with these changes.
fn request(code: &str, changes: Value) -> Value {
    let mut request = json!({
        "channel": "stable", "mode": "release", "edition": "2024",
        "crateType": "bin", "tests": false, "code": code,
    });
    for (field, value) in changes.as_object().unwrap() {
        request[field] = value.clone();
    }
    request
}

const SLEEPER: &str = r#"fn main() { std::fs::write("begun", "").unwrap(); println!("asleep"); loop { std::thread::park() } }"#;

#[track_caller]
fn assert_has(text: &Value, part: &str) {
    let text = text.as_str().unwrap();
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}
