use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

pub const BINARY: &str = env!("CARGO_BIN_EXE_corelab");

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn labs() -> Vec<String> {
    let list = Desk::new().run(&["list", "--json"]).json();
    list.as_array()
        .unwrap()
        .iter()
        .map(|lab| lab["id"].as_str().unwrap().to_owned())
        .collect()
}

/// The reference, with each `find` replaced at its first place.
pub fn edited(lab: &str, edits: &[(&str, &str)]) -> String {
    let reference = fs::read_to_string(checkout().join(format!("labs/{lab}/src/lib.rs"))).unwrap();
    apply(reference, edits)
}

/// The same for the ring with two cached indices, which is the one that the handout leads to.
pub fn ring(edits: &[(&str, &str)]) -> String {
    apply(
        include_str!("../../../labs/spsc/variants/cached-indices.rs").to_owned(),
        edits,
    )
}

fn apply(source: String, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(source, |text, (find, replace)| {
        assert!(text.contains(find), "{find}");
        text.replacen(find, replace, 1)
    })
}

pub fn relaxed_ring() -> String {
    let relaxed = "tail.store(self.tail, labkit::sync::atomic::Ordering::Relaxed)";
    ring(&[("tail.store(self.tail, Release)", relaxed)])
}

pub type Entry<'a> = (&'a str, &'a [u8]);

pub fn zipped(files: &[Entry]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, content) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An empty folder to run commands in.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Desk(TempDir::new().unwrap())
    }

    /// A workspace, with this as one lab's source.
    pub fn with(lab: &str, source: &str) -> Self {
        let desk = Desk::new();
        assert_eq!(desk.run(&["init", "."]).code, 0);
        desk.write(&format!("{lab}/src/lib.rs"), source);
        desk
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env(
            "CORELAB_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        ran(self.command(BINARY).args(args))
    }

    pub fn grade(&self, lab: &str, flags: &[&str]) -> Ran {
        self.run(&[&["grade", lab, "--json"], flags].concat())
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    pub fn checks(&self, status: &str) -> Vec<Value> {
        self.json()["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["status"] == status)
            .cloned()
            .collect()
    }

    /// The stages that have a check of this status, in order.
    pub fn stages(&self, status: &str) -> Vec<String> {
        let mut stages: Vec<_> = self
            .checks(status)
            .iter()
            .map(|check| text(check, "stage").to_owned())
            .collect();
        stages.dedup();
        stages
    }

    #[track_caller]
    pub fn assert_full_marks(&self) {
        assert_eq!(
            self.code,
            0,
            "{}{:#?}",
            self.stderr,
            [self.checks("failed"), self.checks("skipped")]
        );
        assert_eq!(self.json()["score"], self.json()["max_score"]);
    }

    /// It may still be too costly.
    #[track_caller]
    pub fn assert_right(&self) {
        let mut unpassed = [self.checks("failed"), self.checks("skipped")].concat();
        unpassed.retain(|check| check["kind"] != "over_budget");
        assert!(
            self.code < 2 && unpassed.is_empty(),
            "{}{unpassed:#?}",
            self.stderr
        );
    }

    /// Exit 2, with no score and with this in the message.
    #[track_caller]
    pub fn assert_ungraded(&self, remedy: &str) {
        assert_eq!(
            (self.code, &self.json()["score"]),
            (2, &Value::Null),
            "{self:?}"
        );
        assert!(
            text(&self.json(), "error").contains(remedy) && self.stderr.contains(remedy),
            "{self:?}"
        );
    }
}

pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key]
        .as_str()
        .unwrap_or_else(|| panic!("no {key} in {object}"))
}
