//! What a batch keeps in its folder. Each file is named by its content or its inputs, and is written
//! whole, so any number of processes can share the folder and any of them can be killed.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use corelab_report::Report;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::gradebook::{FORMAT_VERSION, Gradebook};
use crate::submission::Upload;
use crate::{assets, cache};

const GRADEBOOK: &str = "store/gradebook.json";

pub struct Store(PathBuf);

impl Store {
    pub fn at(dir: &Path) -> Store {
        Store(dir.to_owned())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        cache::write_whole(&self.path(name), bytes)
    }

    /// Held by the one process that writes the gradebook.
    pub fn lock(&self) -> Result<File> {
        self.write("store/lock", "")?;
        let lock = File::options().write(true).open(self.path("store/lock"))?;
        // Some clusters' file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another batch is running in {}", self.0.display());
        }
        Ok(lock)
    }

    /// The one that stands.
    pub fn gradebook(&self) -> Result<Option<Gradebook>> {
        let gradebook = self.load::<Gradebook>(GRADEBOOK)?;
        ensure!(
            gradebook
                .as_ref()
                .is_none_or(|it| it.version <= FORMAT_VERSION),
            "{} was written by a later Corelab",
            self.0.display()
        );
        Ok(gradebook)
    }

    pub fn keep_gradebook(&self, gradebook: &Gradebook) -> Result<()> {
        self.save(GRADEBOOK, gradebook)
    }

    pub fn upload(&self, key: &str) -> Result<Upload> {
        let name = format!("store/uploads/{key}.json");
        let upload = self.load(&name)?;
        upload.with_context(|| format!("{} is missing", self.path(&name).display()))
    }

    /// Gives its key.
    pub fn keep_upload(&self, upload: &Upload) -> Result<String> {
        let text = serde_json::to_string(upload)?;
        let key = assets::digest([("", &text)]);
        self.write(format!("store/uploads/{key}.json"), text)?;
        Ok(key)
    }

    /// One that is damaged counts as missing, and is graded again.
    pub fn report(&self, key: &str) -> Option<Report> {
        self.load(&format!("store/results/{key}.json")).ok()?
    }

    pub fn keep_report(&self, key: &str, report: &Report) -> Result<()> {
        self.save(&format!("store/results/{key}.json"), report)
    }

    fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(name, serde_json::to_vec(value)?)
    }

    fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.path(name);
        let loaded = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(anyhow::Error::from),
        };
        let loaded = loaded.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        loaded.with_context(|| format!("cannot read {}", path.display()))
    }
}
