//! Starts JupyterLab in the learner's workspace, and says where it is.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Address, Token, processes};
use crate::grader::scratch;

/// The launcher sets it to the pinned one. Set and empty, it switches the notebooks off.
const CHOICE: &str = "CORELAB_JUPYTER";
const LOG: &str = "log";
const LOG_LINES_SHOWN: usize = 5;
/// For it to close its kernels.
const PATIENCE: Duration = Duration::from_secs(8);

/// The rest keep it from asking other hosts for news and extensions.
const OPTIONS: [&str; 6] = [
    "--no-browser",
    "--allow-root",
    "--ServerApp.allow_remote_access=False",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
];

/// JupyterLab, or why there is none.
pub struct Notebooks(Mutex<Result<Jupyter, String>>);

#[derive(Clone, Copy)]
pub enum Port {
    FirstFreeFrom(u16),
    /// A container publishes just that one.
    Exactly(u16),
}

struct Jupyter {
    address: Address,
    process: Child,
    token: Token,
    /// Its log, and the files in which it gives its port and its kernels' keys.
    files: TempDir,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum State {
    Starting,
    Ready { url: String },
    Absent { why: String },
}

#[derive(Deserialize)]
struct Announcement {
    port: u16,
    base_url: String,
}

impl Notebooks {
    /// Call this from the main thread: JupyterLab is told to stop when the calling thread ends.
    pub fn start(workspace: Option<&Path>, address: &Address, port: Port) -> Notebooks {
        let started = Jupyter::start(workspace, address, port);
        Notebooks(Mutex::new(started.map_err(|error| format!("{error:#}"))))
    }

    fn lock(&self) -> MutexGuard<'_, Result<Jupyter, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn state(&self) -> State {
        match &mut *self.lock() {
            Ok(jupyter) => jupyter.state(),
            Err(why) => State::Absent { why: why.clone() },
        }
    }

    pub(super) fn stop(&self) {
        let Ok(Jupyter { process, .. }) = &mut *self.lock() else {
            return;
        };
        let deadline = Instant::now() + PATIENCE;
        if let Ok(None) = process.try_wait() {
            processes::signal(process.id(), libc::SIGTERM);
        }
        while matches!(process.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(20));
        }
    }

    pub(super) fn remove_files(&self) {
        *self.lock() = Err("The server has stopped.".to_owned());
    }
}

impl Jupyter {
    fn start(workspace: Option<&Path>, address: &Address, port: Port) -> Result<Jupyter> {
        let workspace = workspace.context(
            "There is no workspace here. Run `corelab serve` in yours, name it with `--from PATH`, or make one with `corelab init DIR`.",
        )?;
        let (program, token, files) = (program()?, Token::new()?, scratch()?);
        let log = File::create(files.path().join(LOG))?;
        let mut command = Command::new(&program);
        command
            .args(OPTIONS)
            .args(whereabouts(address, port))
            .arg(crate::toolchain::joined("--ServerApp.root_dir=", workspace))
            .current_dir(workspace)
            // Not an argument, which every user of the machine could read.
            .env("JUPYTER_TOKEN", token.as_str())
            .env("JUPYTER_RUNTIME_DIR", files.path())
            .env("CORELAB", env::current_exe()?)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            // Out of reach of Ctrl-C, at which it would stop to ask.
            .process_group(0);
        let stop_with_us = || {
            // SAFETY: it sets a flag of this process, and takes no pointer.
            match unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong) } {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        };
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        let process = unsafe { command.pre_exec(stop_with_us) }.spawn();
        Ok(Jupyter {
            address: address.clone(),
            process: process.with_context(|| format!("{} cannot be run", program.display()))?,
            token,
            files,
        })
    }

    fn state(&mut self) -> State {
        if let Ok(Some(status)) = self.process.try_wait() {
            let log = fs::read_to_string(self.files.path().join(LOG)).unwrap_or_default();
            let lines: Vec<&str> = log.lines().collect();
            let last = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n");
            let why = format!("JupyterLab has stopped ({status}).\n{last}");
            return State::Absent { why };
        }
        match self.announcement() {
            Some(Announcement { port, base_url }) => {
                let (origin, token) = (self.address.origin(port), self.token.as_str());
                let url = format!("{origin}{base_url}lab?token={token}");
                State::Ready { url }
            }
            None => State::Starting,
        }
    }

    fn announcement(&self) -> Option<Announcement> {
        let mut entries = fs::read_dir(self.files.path()).ok()?.flatten();
        entries.find_map(|entry| {
            entry.file_name().to_str()?.strip_prefix("jpserver-")?;
            serde_json::from_slice(&fs::read(entry.path()).ok()?).ok()
        })
    }
}

/// The options that say where it listens, and what it may be called.
fn whereabouts(address: &Address, port: Port) -> Vec<String> {
    let (Port::FirstFreeFrom(number) | Port::Exactly(number)) = port;
    let mut options = vec![
        format!("--ip={}", address.listen),
        format!("--port={number}"),
    ];
    if let Port::Exactly(_) = port {
        options.push("--ServerApp.port_retries=0".to_owned());
    }
    if let Some(name) = address.forwarded_name(number) {
        let names = ["localhost", &name].map(|it| format!("--ServerApp.local_hostnames={it}"));
        options.extend(names);
        options.push(format!(
            "--ServerApp.allow_origin={}",
            address.origin(number)
        ));
    }
    options
}

fn program() -> Result<PathBuf> {
    let chosen = env::var_os(CHOICE);
    anyhow::ensure!(
        chosen.as_ref().is_none_or(|name| !name.is_empty()),
        "{CHOICE} is empty, which switches JupyterLab off."
    );
    which::which(chosen.unwrap_or("jupyter-lab".into())).ok().context(
        "JupyterLab is not installed. Put `jupyter-lab` on PATH, or run `./corelab serve` from a checkout, which gets it for you.",
    )
}
