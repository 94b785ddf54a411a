//! What a folder or a zip holds, by name. Nothing is ever unpacked under a name that a learner chose.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;

pub const MOST_TEXT_BYTES: u64 = 1 << 20;
const MOST_ZIP_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub struct Entry {
    /// With `/` between its parts. A folder's ends in one.
    pub name: String,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Disk(PathBuf),
    Packed {
        archive: Rc<RefCell<ZipArchive<File>>>,
        index: usize,
        bytes: u64,
    },
    /// Why it cannot be read.
    Closed(String),
}

/// Hidden files include `..`, editors' lock files, and the `._` twins that macOS adds.
pub fn is_hidden(part: &str) -> bool {
    part.starts_with('.') && part != "."
}

/// A file or a folder that is not worth searching for the lab.
pub fn is_clutter(part: &str) -> bool {
    is_hidden(part) || ["target", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part)
}

/// The entries down to `depth`, named from `base`. Links are listed, and not followed.
pub fn folder(base: &Path, root: &Path, depth: usize) -> Vec<Entry> {
    let name = |path: &Path| {
        let name = path.strip_prefix(base).unwrap_or(path);
        String::from_iter(name.to_string_lossy().nfc())
    };
    let walk = WalkDir::new(root).max_depth(depth).sort_by_file_name();
    let wanted = walk.into_iter().filter_entry(|found| {
        let part = found.file_name().to_string_lossy();
        // A module may be called `target`.
        let is_source = || name(found.path()).to_lowercase().contains("src/");
        found.depth() == 0 || !is_clutter(&part) || !is_hidden(&part) && is_source()
    });
    let entry = |found: walkdir::Result<walkdir::DirEntry>| match found {
        Ok(found) if found.file_type().is_file() => {
            Entry::new(name(found.path()), Source::Disk(found.into_path()))
        }
        Ok(found) if found.file_type().is_dir() => Entry::folder(name(found.path()) + "/"),
        Ok(found) => Entry::link(name(found.path())),
        Err(error) => Entry::new(
            name(error.path().unwrap_or(root)),
            Source::Closed(error.to_string()),
        ),
    };
    wanted.map(entry).filter(|it| it.name != "/").collect()
}

/// The entries of a zip, each with `prefix` before its name.
pub fn zip(file: File, prefix: &str) -> Result<Vec<Entry>> {
    let archive = Rc::new(RefCell::new(ZipArchive::new(file)?));
    let mut open = archive.borrow_mut();
    let all = 0..open.len();
    let entry = |index| {
        let file = open.by_index_raw(index)?;
        // Some Windows tools write backslashes, and macOS writes an accent apart from its letter.
        let name = String::from_iter(file.name()?.replace('\\', "/").nfc());
        let name = format!("{prefix}{}", name.trim_start_matches("./"));
        let source = Source::Packed {
            archive: archive.clone(),
            index,
            bytes: file.size(),
        };
        Ok(match file.is_symlink() {
            true => Entry::link(name),
            false if file.encrypted() => Entry::closed(name, "it needs a password. Zip it without"),
            false => Entry::new(name, source),
        })
    };
    all.map(entry).collect()
}

impl Entry {
    fn new(name: String, source: Source) -> Entry {
        Entry { name, source }
    }

    fn closed(name: String, why: &str) -> Entry {
        Entry::new(name, Source::Closed(why.to_owned()))
    }

    fn folder(name: String) -> Entry {
        Entry::closed(name, "it is a folder")
    }

    /// A link could bring in a file of the grader's machine.
    fn link(name: String) -> Entry {
        Entry::closed(name, "it is a link. Put the file itself there")
    }

    pub fn file(path: &Path) -> Entry {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Entry::new(name.into_owned(), Source::Disk(path.to_owned()))
    }

    pub fn renamed(&self, name: impl Into<String>) -> Entry {
        Entry::new(name.into(), self.source.clone())
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::Disk(path) => Some(path),
            _ => None,
        }
    }

    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// With its final slash, unless it is empty.
    pub fn parent(&self) -> &str {
        &self.name[..self.name.len() - self.file_name().len()]
    }

    pub fn depth(&self) -> usize {
        self.name.matches('/').count()
    }

    pub fn ends_in(&self, end: &str) -> bool {
        self.name.to_ascii_lowercase().ends_with(end)
    }

    pub fn is_clutter(&self) -> bool {
        self.name.split('/').any(is_clutter)
    }

    /// Unpacked, it would land outside its archive's folder.
    pub fn escapes(&self) -> bool {
        let is_drive = |part: &str| part.len() == 2 && part.ends_with(':');
        self.name.starts_with('/')
            || self.name.contains("//")
            || (self.name.split('/')).any(|part| part == ".." || is_drive(part))
    }

    /// The size that its archive gives it. Nothing for a file on disk.
    pub fn packed_bytes(&self) -> u64 {
        match self.source {
            Source::Packed { bytes, .. } => bytes,
            _ => 0,
        }
    }

    /// Why it cannot be read, if it is a file and that is known already.
    pub fn obstacle(&self) -> Option<&str> {
        match &self.source {
            Source::Closed(why) if !self.name.ends_with('/') => Some(why),
            _ => None,
        }
    }

    pub fn text(&self) -> Result<String> {
        let mut bytes = Vec::new();
        let text = self.copy(MOST_TEXT_BYTES, &mut bytes).and_then(|()| {
            let text = String::from_utf8(bytes).ok();
            text.context("it is not UTF-8. Save it as UTF-8")
        });
        text.with_context(|| self.name.clone())
    }

    /// The entries of a zip in a submission, as if it were a folder of the same name.
    pub fn unzip(&self) -> Result<Vec<Entry>> {
        let open = || {
            let mut file = tempfile::tempfile()?;
            self.copy(MOST_ZIP_BYTES, &mut file)?;
            let entries = zip(file, &format!("{}/", self.name)).ok();
            entries.context("it is damaged, or is not a zip. Make it again with `corelab pack`")
        };
        open().with_context(|| self.name.clone())
    }

    /// A zip may lie about a size, so the bytes are counted too.
    fn copy(&self, most: u64, to: &mut impl Write) -> Result<()> {
        let too_large = || format!("it is over {} MiB, which is the limit", most >> 20);
        let copied = match &self.source {
            Source::Closed(why) => bail!("{why}"),
            Source::Disk(path) => {
                ensure!(path.metadata()?.len() <= most, too_large());
                io::copy(&mut File::open(path)?.take(most + 1), to)?
            }
            Source::Packed { archive, index, .. } => {
                ensure!(self.packed_bytes() <= most, too_large());
                let mut archive = archive.borrow_mut();
                io::copy(&mut archive.by_index(*index)?.take(most + 1), to)?
            }
        };
        ensure!(copied <= most, too_large());
        Ok(())
    }
}
