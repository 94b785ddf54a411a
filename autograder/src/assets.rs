//! The files that the build embedded, by their paths in the checkout.

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub fn file(path: &str) -> Option<&'static str> {
    FILES
        .iter()
        .find(|(known, _)| *known == path)
        .map(|&(_, text)| text)
}

pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied()
}

/// The files under `folder`, by their paths within it.
pub fn under(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let prefix = format!("{folder}/");
    FILES
        .iter()
        .filter_map(move |&(path, text)| Some((path.strip_prefix(&prefix)?, text)))
}

/// False in the learner's edition, where each lab's `src/` is its starter. It goes by the files and
/// not by the feature, so that it also holds for a command built from that edition's own source.
pub fn has_solutions() -> bool {
    under("labs").any(|(path, _)| path.ends_with("/mutants.toml"))
}

/// Refuses in the learner's edition. `so` says what cannot be done, and what to do instead.
pub fn need_solutions(so: &str) -> Result<()> {
    ensure!(
        has_solutions(),
        "this is the learner's edition, which holds no solutions, so {so}"
    );
    Ok(())
}

/// SHA-256, in hex, of a list of named texts.
pub fn digest<P: AsRef<str>, T: AsRef<str>>(files: impl IntoIterator<Item = (P, T)>) -> String {
    let mut hash = Sha256::new();
    for (path, text) in files {
        hash.update(format!("{}\0{}\0", path.as_ref(), text.as_ref().len()));
        hash.update(text.as_ref());
    }
    hash.finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
