//! Makes the zip that a learner hands in, and says what is in it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use corelab_report::count;
use corelab_rules::Files;

use super::{bullet, quoted, show};
use crate::lab::Lab;
use crate::{assets, cache, hosts, submission, workspace};

const SHORT_DIGEST: usize = 12;

#[derive(Args)]
pub struct PackArgs {
    id: String,
    /// The workspace [default: the one you are in]
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// [default: ID.zip]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &PackArgs) -> Result<u8> {
    let lab = Lab::find(&args.id)?;
    let from = args
        .from
        .clone()
        .map_or_else(|| workspace::holding(&lab), Ok)?;
    let mut files = submission::read(&lab, &from)?;
    let digest = assets::digest(&files);
    let mut warnings = unfinished(&lab, &files)?;

    let name = format!("{}/WRITEUP.md", lab.id);
    match writeup(&lab, &from)? {
        Some(text) if is_same(&text, lab.file("WRITEUP.md")?) => {
            warnings.push(format!("{name} has no answers yet."));
            files.insert(name, text);
        }
        Some(text) => _ = files.insert(name, text),
        None => warnings.push(format!("There is no {name}.")),
    }
    for needed in lab.all_needs()? {
        match submission::read(&needed, &from) {
            Ok(theirs) if theirs != needed.starter()? => files.extend(theirs),
            Err(error) if !error.is::<submission::Missing>() => {
                warnings.push(format!("Left out, at no cost in marks: {error:#}."))
            }
            _ => {}
        }
    }
    let out = args.out.clone().unwrap_or(format!("{}.zip", lab.id).into());
    cache::write_whole(&out, hosts::zip(&files)?)?;

    show(format!("Wrote {}, which holds:", out.display()))?;
    let longest = files.keys().map(String::len).max().unwrap_or_default();
    for (path, text) in &files {
        show(format!(
            "  {path:longest$}  {}",
            count(text.lines().count(), "line")
        ))?;
    }
    if !warnings.is_empty() {
        show("\nBefore you hand it in:")?;
        warnings.iter().try_for_each(|it| show(bullet(it)))?;
    }
    show(format!(
        "\nYour report will call this code {}. To see its marks:\n  corelab grade {} --from {}",
        &digest[..SHORT_DIGEST],
        lab.id,
        quoted(&out)
    ))?;
    Ok(0)
}

/// An editor may have changed the line ends.
fn is_same(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}

fn unfinished(lab: &Lab, files: &Files) -> Result<Vec<String>> {
    let starter = lab.starter()?;
    if files
        .iter()
        .all(|(path, text)| starter.get(path).is_some_and(|it| is_same(it, text)))
    {
        return Ok(vec![
            "The code is still the starter's. Is this the right workspace?".to_owned(),
        ]);
    }
    let is_todo = |line: &str| {
        line.split("//")
            .next()
            .is_some_and(|code| code.contains("todo!("))
    };
    let left = files.iter().filter(|(_, text)| text.lines().any(is_todo));
    Ok(left
        .map(|(path, _)| format!("{path} still has a todo!."))
        .collect())
}

/// `from` may be the workspace, or the lab's folder.
fn writeup(lab: &Lab, from: &Path) -> Result<Option<String>> {
    let home = Some(from.join(&lab.id)).filter(|it| it.is_dir());
    let path = home.unwrap_or(from.to_owned()).join("WRITEUP.md");
    match fs::read_to_string(&path) {
        Err(error) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {
            Ok(None)
        }
        read => {
            Ok(Some(read.with_context(|| {
                format!("cannot read {}", path.display())
            })?))
        }
    }
}
