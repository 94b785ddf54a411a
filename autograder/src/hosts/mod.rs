//! The systems that run the grader for a class: what each is given, and what each reads back.

pub mod bundle;
pub mod classroom50;
pub mod gradescope;
pub mod summary;

use std::io::{Cursor, Write};

use anyhow::Result;
use zip::write::{SimpleFileOptions, ZipWriter};

/// As wide as the hosts' pages show without scrolling.
const WIDTH: usize = 100;

fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled)
        .to_string()
        .trim_end()
        .to_owned()
}

/// A file that starts with `#!` is made executable.
pub fn zip<P: AsRef<str>, T: AsRef<str>>(
    files: impl IntoIterator<Item = (P, T)>,
) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        let mode = if text.as_ref().starts_with("#!/") {
            0o755
        } else {
            0o644
        };
        zip.start_file(
            path.as_ref(),
            SimpleFileOptions::default().unix_permissions(mode),
        )?;
        zip.write_all(text.as_ref().as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
