//! Where the command keeps what it can make again.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

pub fn dir() -> Result<PathBuf> {
    let set = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let base = set("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let dir = set("CORELAB_CACHE").or(base.map(|base| base.join("corelab")));
    let dir = dir.context(
        "there is no home folder for the cache. Set CORELAB_CACHE to a folder that you can write",
    )?;
    fs::create_dir_all(&dir)
        .and_then(|()| dir.canonicalize())
        .with_context(|| {
            format!(
                "cannot make the cache at {}. Set CORELAB_CACHE to a folder that you can write",
                dir.display()
            )
        })
}

/// Writes a file whole or not at all, so that a kill or a full disk leaves no half of one.
pub fn write_whole(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> std::io::Result<()> {
        if fs::read(path).is_ok_and(|old| old == bytes.as_ref()) {
            return Ok(());
        }
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let usual = fs::Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new()
            .permissions(usual)
            .tempfile_in(folder)?;
        file.write_all(bytes.as_ref())?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file and the folders above it. One that is already right keeps its date, so that cargo
/// does not build it again.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders
        .and_then(|()| fs::write(path, text))
        .with_context(|| format!("cannot write {}", path.display()))
}
