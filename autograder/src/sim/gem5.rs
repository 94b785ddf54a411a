//! Finds gem5, and starts it. gem5 passes the simulated program's system calls on to the host, so
//! it is confined as that program would be.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use corelab_sandbox::{End, Job, Limits, Sandbox};

use crate::toolchain;

const SETTING: &str = "CORELAB_GEM5";
/// Set in Corelab's own image, which has no Docker to run another with.
const IN_OWN_IMAGE: &str = "CORELAB_IN_IMAGE";
const IMAGE: &str = "ghcr.io/gem5/devcontainer:v24-1";

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(600),
    wall: Duration::from_secs(3_600),
    memory_bytes: 2 << 30,
    tasks: 16,
    output_bytes: 16 << 20,
    file_bytes: 256 << 20,
};
const WATCH_EVERY: Duration = Duration::from_millis(200);
/// How `timeout` says that it had to.
const TIMED_OUT: i32 = 124;

pub struct Gem5 {
    place: Place,
    /// Changes when the simulator does.
    pub identity: String,
}

enum Place {
    Here(PathBuf),
    Image { docker: PathBuf, name: String },
}

impl Gem5 {
    /// The one that the setting names, or else one on PATH, or else the gem5 project's image.
    pub fn find() -> Result<Gem5> {
        ensure!(
            cfg!(target_arch = "x86_64"),
            "there is no gem5 for this machine: the labs are built for it only on x86-64, and this is {}",
            env::consts::ARCH
        );
        let setting = env::var_os(SETTING).filter(|value| !value.is_empty());
        if let Some(setting) = setting {
            return match setting.to_str().and_then(|it| it.strip_prefix("docker:")) {
                Some(image) => Gem5::in_image(image),
                None => Gem5::at(&which::which(&setting).ok().with_context(|| {
                    format!("{SETTING} is {setting:?}, which is no program that can be run. Set it to a gem5 binary, or to docker:IMAGE")
                })?),
            };
        }
        let names = ["gem5", "gem5.opt", "gem5.fast"];
        match names.iter().find_map(|name| which::which(name).ok()) {
            Some(path) => Gem5::at(&path),
            None if env::var_os(IN_OWN_IMAGE).is_some() => bail!(
                "there is no gem5 in this image. The book's page on Docker says how to start the one that has it"
            ),
            None => Gem5::in_image(IMAGE),
        }
    }

    fn at(path: &Path) -> Result<Gem5> {
        let path = path.canonicalize()?;
        let file = fs::metadata(&path)?;
        Ok(Gem5 {
            identity: format!("{path:?} {} {}", file.len(), file.mtime()),
            place: Place::Here(path),
        })
    }

    /// It is never pulled unasked, since it takes gigabytes.
    fn in_image(name: &str) -> Result<Gem5> {
        let none = |first: &str| {
            format!(
                "there is no gem5 here. Put one on PATH, or name it in {SETTING}. Or {first}get its image, once only:\n  docker pull {name}"
            )
        };
        let docker = which::which("docker").ok();
        let docker = docker.with_context(|| none("install Docker, and "))?;
        let asked = Command::new(&docker)
            .args(["image", "inspect", "--format={{.Id}}", "--", name])
            .output()?;
        if !asked.status.success() {
            let said = String::from_utf8_lossy(&asked.stderr).to_lowercase();
            match said.contains("no such image") {
                true => bail!(none("")),
                false => bail!(none("start Docker, which does not answer you, and ")),
            }
        }
        Ok(Gem5 {
            identity: String::from_utf8_lossy(&asked.stdout).into_owned(),
            place: Place::Image {
                docker,
                name: name.to_owned(),
            },
        })
    }

    pub fn whereabouts(&self) -> String {
        match &self.place {
            Place::Here(path) => format!("at {}", path.display()),
            Place::Image { name, .. } => format!("in the image {name}"),
        }
    }

    /// Runs it in `dir`, which is all that it may write. Gives how it ended, and its complaints.
    pub fn run(&self, sandbox: &Sandbox, dir: &Path, args: &[String]) -> Result<(End, String)> {
        let (end, complaints) = match &self.place {
            Place::Here(path) => {
                let passed_on = "LD_LIBRARY_PATH";
                let finished = sandbox.watching_every(WATCH_EVERY).run(&Job {
                    program: path.clone(),
                    args: args.iter().map(OsString::from).collect(),
                    env: Vec::from_iter(env::var_os(passed_on).map(|it| (passed_on.into(), it))),
                    stdin: Vec::new(),
                    scratch: dir.to_owned(),
                    readable: libraries(path),
                    limits: LIMITS,
                })?;
                (finished.end, finished.stderr)
            }
            Place::Image { docker, name } => run_in_docker(docker, name, dir, args)?,
        };
        Ok((end, String::from_utf8_lossy(&complaints).into_owned()))
    }
}

/// The folders of the libraries that it is linked with. Its Python's own modules are among them.
fn libraries(gem5: &Path) -> Vec<PathBuf> {
    let listed = Command::new("ldd").arg(gem5).output();
    let listed = listed.map(|it| it.stdout).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let paths = (listed.lines()).filter_map(|line| line.split_once("=> ")?.1.rsplit_once(" ("));
    let outside = paths
        .filter_map(|(path, _)| Path::new(path).canonicalize().ok())
        .filter(|path| {
            !["/usr", "/lib", "/lib64"]
                .iter()
                .any(|it| path.starts_with(it))
        });
    let mut folders = Vec::from_iter(outside.filter_map(|path| Some(path.parent()?.to_owned())));
    folders.extend(toolchain::installation(gem5));
    folders.sort();
    folders.dedup();
    folders
}

fn run_in_docker(
    docker: &Path,
    image: &str,
    dir: &Path,
    args: &[String],
) -> Result<(End, Vec<u8>)> {
    let owner = fs::metadata(dir)?;
    let output = Command::new(docker)
        .args([
            "run",
            "--rm",
            "--pull=never",
            "--network=none",
            "--read-only",
        ])
        .args(["--cap-drop=ALL", "--security-opt=no-new-privileges"])
        .arg(format!("--user={}:{}", owner.uid(), owner.gid()))
        .arg(format!("--memory={}", LIMITS.memory_bytes))
        .arg(format!("--pids-limit={}", LIMITS.tasks))
        .arg(format!("--ulimit=fsize={}", LIMITS.file_bytes))
        .arg(format!("--volume={}:/sim", dir.display()))
        .args(["--workdir=/sim", "--env=HOME=/sim", "--entrypoint=timeout"])
        .args(["--", image, "--kill-after=5"])
        .args([&LIMITS.cpu.as_secs().to_string(), "gem5"])
        .args(args)
        .stdin(Stdio::null())
        .output()
        .context("cannot run docker")?;
    let end = match output.status.code() {
        Some(TIMED_OUT) => End::CpuLimit,
        Some(status @ 129..) => End::Signalled(status - 128),
        Some(status) => End::Exited(status),
        None => End::Signalled(output.status.signal().unwrap_or_default()),
    };
    Ok((end, output.stderr))
}
