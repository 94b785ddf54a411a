//! Lays a class's code out for JPlag or MOSS. Neither is run, and nothing is sent anywhere.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use corelab_report::{clean, count};
use corelab_rules::Files;

use super::{bullet, quoted, show};

use crate::class::intake;
use crate::class::learner::Learner;
use crate::lab::Lab;
use crate::{assets, cache};

/// In characters, each of which may take four of a file name's 255 bytes.
const LONGEST_NAME: usize = 60;

#[derive(Args)]
pub struct SimilarityArgs {
    /// The class, as `corelab batch` takes it
    path: PathBuf,
    #[arg(long, value_name = "ID")]
    lab: String,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(SimilarityArgs { path, lab, out }: &SimilarityArgs) -> Result<u8> {
    assets::need_solutions(
        "it has none to compare with. Use a checkout, or the `instructor` image",
    )?;
    let lab = Lab::find(lab)?;
    ensure!(
        !fs::read_dir(out).is_ok_and(|mut it| it.next().is_some()),
        "{} is not empty, and old files would be compared too. Give --out a new folder",
        out.display()
    );
    let intake = intake::read(&lab, path, out)?;
    lay_out(&lab, &lab.starter()?, &out.join("base"))?;
    lay_out(&lab, &lab.reference(), &out.join("public/reference"))?;
    for (name, files) in lab.variants() {
        lay_out(&lab, &files, &out.join(format!("public/variant-{name}")))?;
    }
    let mut left_out = Vec::new();
    for hand_in in &intake.hand_ins {
        let learner = Learner::new(&hand_in.sender.id, &hand_in.sender.name);
        match &hand_in.upload {
            Ok(upload) => lay_out(
                &lab,
                &upload.files,
                &out.join("class").join(learner.file_name()),
            )?,
            Err(why) => left_out.push(format!("Left out {}: {}.", learner.label(), clean(why))),
        }
    }
    let laid_out = count(intake.hand_ins.len() - left_out.len(), "submission");
    let public = count(lab.variants().len() + 1, "public solution");
    show(format!(
        "Laid out {laid_out}, {public} and the starter in {}.",
        out.display()
    ))?;
    left_out.iter().try_for_each(|it| show(bullet(it)))?;
    let bases = String::from_iter(
        lab.starter()?
            .keys()
            .map(|path| format!("-b base/{} ", flat(&lab, path))),
    );
    show(format!(
        "\n  cd {}\n\nJPlag, on this machine:\n  java -jar jplag.jar -l rust -bc base -old public class\n\n\
        MOSS, which uploads the code to Stanford:\n  moss -l cc -d {bases}class/*/*.rs public/*/*.rs",
        quoted(out)
    ))?;
    Ok(0)
}

/// MOSS takes each folder for a program, so there can be none inside.
fn flat(lab: &Lab, path: &str) -> String {
    let inner = path
        .strip_prefix(&format!("{}/src/", lab.id))
        .unwrap_or(path);
    let stem = inner.trim_end_matches(".rs").replace('/', "-");
    String::from_iter(stem.chars().take(LONGEST_NAME)) + ".rs"
}

fn lay_out(lab: &Lab, files: &Files, folder: &Path) -> Result<()> {
    let mut flattened = Files::new();
    for (path, text) in files {
        // `a/b.rs` and `a-b.rs` meet here, and both are kept.
        *flattened.entry(flat(lab, path)).or_default() += text.trim_start_matches('\u{feff}');
    }
    (flattened.iter()).try_for_each(|(name, text)| cache::write(&folder.join(name), text))
}
