//! Reads a lab's source from a folder or a zip. Nothing else in it is used.

pub mod listing;
mod loose;
mod upload;

use std::fmt;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use corelab_rules::Files;

use self::listing::{Entry, MOST_TEXT_BYTES, is_hidden};
pub use self::loose::plain_name;
pub use self::upload::Upload;
use crate::lab::Lab;

const MOST_FILES: usize = 100;
/// How many folders may lie between the path given and the lab's.
const MOST_WRAPPING: usize = 3;

/// The submission has no such crate root.
#[derive(Debug)]
pub struct Missing(String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "it has no {}. A submission is laid out like the workspace that `corelab init DIR` writes",
            self.0
        )
    }
}

/// From a folder or a zip that is laid out like a workspace.
pub fn read(lab: &Lab, path: &Path) -> Result<Files> {
    let shown = path.display();
    ensure!(
        path.exists(),
        "there is nothing at {shown}. Check the path, or make a workspace with `corelab init {shown}`"
    );
    let files = list(lab, path).and_then(|entries| laid_out(lab, &entries));
    files.with_context(|| format!("cannot read {} from {shown}", lab.id))
}

/// As [`read`], but a file is also taken as `corelab batch` would take it.
pub fn read_any(lab: &Lab, path: &Path) -> Result<Files> {
    let file = Entry::file(path);
    match read(lab, path) {
        Err(error) if path.is_file() && (error.is::<Missing>() || !file.ends_in(".zip")) => {
            let is_known = file.ends_in(".rs") || file.ends_in(".zip");
            let upload = is_known.then(|| Upload::read(lab, vec![file]));
            let upload = upload.ok_or(error)?;
            let shown = path.display();
            Ok((upload.with_context(|| format!("cannot read {} from {shown}", lab.id))?).files)
        }
        read => read,
    }
}

fn list(lab: &Lab, path: &Path) -> Result<Vec<Entry>> {
    if !path.is_dir() {
        let entries = listing::zip(File::open(path)?, "").ok();
        return entries
            .context("it is neither a folder nor a zip. Give the workspace's folder, or zip it");
    }
    let folder = path.canonicalize()?;
    let parent = folder.parent().unwrap_or(&folder);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    // The folder may be the lab's own.
    let own = match name.eq_ignore_ascii_case(&lab.id) {
        true => parent,
        false => &folder,
    };
    let mut entries = Vec::new();
    for depth in 2..=MOST_WRAPPING + 3 {
        entries = listing::folder(own, &folder, depth);
        if !roots(lab, &entries).is_empty() {
            break;
        }
    }
    let root = only(&roots(lab, &entries))?.and_then(Entry::path);
    let source = root.and_then(Path::parent);
    let whole = source.map(|source| listing::folder(own, source, usize::MAX));
    Ok(whole.unwrap_or(entries))
}

fn laid_out(lab: &Lab, entries: &[Entry]) -> Result<Files> {
    collect(lab, beneath(source_folder(lab, entries)?, entries))
}

/// The entries that end in `<id>/src/lib.rs`, in any letter case, with the fewest folders before.
fn roots<'a>(lab: &Lab, entries: &'a [Entry]) -> Vec<&'a Entry> {
    let end = format!("/{}", lab.root());
    let is_root = |it: &&Entry| it.ends_in(&end) || it.name.eq_ignore_ascii_case(&end[1..]);
    shallowest(entries.iter().filter(is_root))
}

fn shallowest<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
    let mut entries = Vec::from_iter(entries.into_iter().filter(|it| !it.is_clutter()));
    let least = entries.iter().map(|it| it.depth()).min();
    entries.retain(|it| Some(it.depth()) == least);
    entries
}

fn only<'a>(roots: &[&'a Entry]) -> Result<Option<&'a Entry>> {
    if let [first, second, ..] = roots {
        let (first, second) = (&first.name, &second.name);
        bail!("it has both {first} and {second}. Keep only the one to grade");
    }
    Ok(roots.first().copied())
}

/// With its final slash.
fn source_folder<'a>(lab: &Lab, entries: &'a [Entry]) -> Result<&'a str> {
    let root = only(&roots(lab, entries))?;
    root.map(Entry::parent).context(Missing(lab.root()))
}

/// The Rust files under `folder`, each with its path from there.
fn beneath<'a>(folder: &str, entries: &'a [Entry]) -> Vec<(String, &'a Entry)> {
    let inner = |entry: &'a Entry| {
        let inner = entry.name.strip_prefix(folder)?.trim_start_matches('/');
        let is_source = entry.ends_in(".rs") && !inner.split('/').any(is_hidden);
        let is_root = inner.eq_ignore_ascii_case("lib.rs");
        is_source.then(|| (if is_root { "lib.rs" } else { inner }.to_owned(), entry))
    };
    entries.iter().filter_map(inner).collect()
}

fn collect(lab: &Lab, sources: Vec<(String, &Entry)>) -> Result<Files> {
    ensure!(
        sources.len() <= MOST_FILES,
        "src/ has more than {MOST_FILES} Rust files, which is the limit"
    );
    let (mut files, mut bytes) = (Files::new(), 0);
    for (inner, entry) in sources {
        let text = entry.text()?;
        bytes += text.len() as u64;
        ensure!(
            bytes <= MOST_TEXT_BYTES,
            "src/ has more than 1 MiB of Rust, which is the limit"
        );
        files.insert(format!("{}/src/{inner}", lab.id), text);
    }
    Ok(files)
}
