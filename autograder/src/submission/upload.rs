//! All that one learner handed in, however it was wrapped.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use corelab_rules::Files;
use serde::{Deserialize, Serialize};

use super::listing::Entry;
use super::{Missing, laid_out, loose, shallowest};
use crate::lab::Lab;

const MOST_UNPACKED_BYTES: u64 = 100 << 20;
const MOST_ENTRIES: usize = 100_000;
const MOST_ZIPS: usize = 10;
const MOST_NAMED: usize = 4;
const OTHER_ARCHIVES: [&str; 7] = [".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".rar"];
const DOCUMENTS: [&str; 3] = [".pdf", ".docx", ".odt"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Upload {
    pub files: Files,
    /// The labs that it needs, each with its source or with why that cannot be read.
    pub earlier: BTreeMap<String, Result<Files, String>>,
    pub writeup: Option<String>,
    /// What had to be guessed.
    pub notes: Vec<String>,
}

impl Upload {
    pub fn read(lab: &Lab, mut entries: Vec<Entry>) -> Result<Upload> {
        let mut notes = Vec::new();
        let sent = entries
            .iter()
            .filter(|it| !it.is_clutter() && !it.name.ends_with('/'));
        let sent = format!(
            "it holds {}",
            name_some(sent).unwrap_or("no file".to_owned())
        );
        admit(&entries)?;
        let unopened = open_zips(lab, &mut entries, &mut notes)?;
        let Some(loose::Found { files, folder }) = loose::read(lab, &entries, &mut notes)? else {
            let mut obstacles = (entries.iter()).filter_map(|it| Some((&it.name, it.obstacle()?)));
            let is_archive = |it: &Entry| OTHER_ARCHIVES.iter().any(|end| it.ends_in(end));
            match (unopened.into_iter().next(), obstacles.next()) {
                (Some(error), _) => return Err(error),
                (_, Some((name, why))) => bail!("{name}: {why}"),
                _ if entries.iter().any(is_archive) => {
                    bail!("{sent}, and only zips are opened. Make one with `corelab pack`")
                }
                _ => bail!(
                    "{sent}, and no {}. `corelab pack` makes the zip to hand in",
                    lab.root()
                ),
            }
        };
        notes.extend(
            unopened
                .iter()
                .map(|error| format!("Passed over {error:#}.")),
        );
        // Any of these may be what the learner meant to hand in.
        let is_rival = |it: &&Entry| match it.ends_in(".rs") {
            true => !it.name.starts_with(&folder),
            false => [".zip"]
                .iter()
                .chain(&OTHER_ARCHIVES)
                .chain(&DOCUMENTS)
                .any(|end| it.ends_in(end)),
        };
        let rivals = entries
            .iter()
            .filter(|it| !loose::is_foreign(lab, it))
            .filter(is_rival);
        notes.extend(name_some(rivals).map(|names| format!("Passed over {names}.")));
        let mut earlier = BTreeMap::new();
        for needed in lab.all_needs()? {
            match laid_out(&needed, &entries) {
                Err(error) if error.is::<Missing>() => {}
                read => _ = earlier.insert(needed.id, read.map_err(|error| format!("{error:#}"))),
            }
        }
        let writeup = writeup(lab, &entries, &mut notes).map(Entry::text);
        let writeup = writeup.transpose().unwrap_or_else(|error| {
            notes.push(format!("The write-up cannot be read: {error:#}."));
            None
        });
        Ok(Upload {
            files,
            earlier,
            writeup,
            notes,
        })
    }
}

fn admit(entries: &[Entry]) -> Result<()> {
    if let Some(entry) = entries.iter().find(|it| it.escapes()) {
        bail!(
            "{} points outside its archive, so the archive is refused",
            entry.name
        );
    }
    ensure!(
        entries.len() <= MOST_ENTRIES,
        "it has over {MOST_ENTRIES} files, which is the limit. Make the zip with `corelab pack`"
    );
    let counted = entries
        .iter()
        .filter(|it| !it.is_clutter() && !it.ends_in(".zip"));
    ensure!(
        counted
            .map(Entry::packed_bytes)
            .fold(0, u64::saturating_add)
            <= MOST_UNPACKED_BYTES,
        "it unpacks to over {} MiB, which is the limit. Make the zip with `corelab pack`",
        MOST_UNPACKED_BYTES >> 20
    );
    Ok(())
}

/// Puts each zip's entries in its place, until the lab is found. Gives why any could not be opened.
fn open_zips(
    lab: &Lab,
    entries: &mut Vec<Entry>,
    notes: &mut Vec<String>,
) -> Result<Vec<anyhow::Error>> {
    let (mut opened, mut unopened) = (0, Vec::new());
    while super::roots(lab, entries).is_empty() {
        let is_zip = |it: &mut Entry| it.ends_in(".zip") && !it.is_clutter();
        let zips = Vec::from_iter(entries.extract_if(.., is_zip));
        if zips.is_empty() {
            break;
        }
        for zip in loose::latest(&zips, notes) {
            opened += 1;
            ensure!(
                opened <= MOST_ZIPS,
                "it has over {MOST_ZIPS} zips, which is the limit"
            );
            match zip.unzip() {
                Ok(inner) => entries.extend(inner),
                Err(error) => unopened.push(error),
            }
            admit(entries)?;
        }
    }
    Ok(unopened)
}

/// The shallowest, since one that was sent beside the zip was sent on purpose.
fn writeup<'a>(lab: &Lab, entries: &'a [Entry], notes: &mut Vec<String>) -> Option<&'a Entry> {
    let is_writeup = |it: &&Entry| loose::plain_name(it.file_name()) == "writeup.md";
    let is_another_labs = |it: &&Entry| {
        let folder = it.parent().rsplit('/').nth(1).unwrap_or_default();
        Lab::ids().any(|id| id != lab.id && id.eq_ignore_ascii_case(folder))
    };
    let own = entries
        .iter()
        .filter(is_writeup)
        .filter(|it| !is_another_labs(it));
    let own = loose::latest(own.filter(|it| !it.is_clutter()), notes);
    shallowest(own).first().copied()
}

fn name_some<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<String> {
    let names = Vec::from_iter(entries.map(|it| it.name.as_str()));
    match names.len() {
        0 => None,
        1..=MOST_NAMED => Some(names.join(", ")),
        all => Some(format!(
            "{} and {} more",
            names[..MOST_NAMED].join(", "),
            all - MOST_NAMED
        )),
    }
}
