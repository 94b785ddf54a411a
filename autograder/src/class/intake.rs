//! Sorts a class's folder, or the zip that Canvas or Moodle gives, by learner.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use corelab_protocol::STAND_INS;
use serde::{Deserialize, Serialize};

use crate::lab::Lab;
use crate::submission::listing::{self, Entry};
use crate::submission::{Upload, plain_name};

const MOST_DEPTH: usize = 16;
const MOST_LEARNERS: usize = 5_000;
const MOODLE_MARK: &str = "_assignsubmission_";
/// Among a class's folders, these are the instructor's own.
const PAPERWORK: [&str; 7] = [".csv", ".toml", ".md", ".txt", ".html", ".xlsx", ".yml"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Canvas,
    Moodle,
}

/// Whom the names of its files say that a submission is from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sender {
    pub id: String,
    pub name: String,
    pub host: Option<Host>,
}

pub struct HandIn {
    pub sender: Sender,
    /// Or why it cannot be read.
    pub upload: Result<Upload, String>,
    /// Canvas says so, and not by how much.
    pub is_flagged_late: bool,
}

pub struct Intake {
    pub hand_ins: Vec<HandIn>,
    /// Files that are nobody's.
    pub passed_over: Vec<String>,
}

/// What the name of a file or a folder at the top says.
#[derive(Debug, PartialEq)]
struct Label<'a> {
    id: &'a str,
    name: &'a str,
    host: Option<Host>,
    is_late: bool,
    /// The name that the learner gave it.
    own: &'a str,
}

/// `out` is left out, if it lies inside.
pub fn read(lab: &Lab, path: &Path, out: &Path) -> Result<Intake> {
    let read = || sort(lab, &unwrapped(lab, list(path, out)?, path)?);
    read().with_context(|| format!("cannot read a class from {}", path.display()))
}

fn list(path: &Path, out: &Path) -> Result<Vec<Entry>> {
    let path = path.canonicalize()?;
    let mut entries = match path.is_dir() {
        true => listing::folder(&path, &path, MOST_DEPTH),
        false => (listing::zip(File::open(&path)?, "").ok())
            .context("it is neither a folder nor a whole zip")?,
    };
    if let Some(entry) = entries
        .iter()
        .find(|it| it.renamed(top(it).0).escapes() || it.name.starts_with('/'))
    {
        bail!(
            "{} points outside the archive, so the archive is refused",
            entry.name
        );
    }
    let out = out.canonicalize().unwrap_or_default();
    if let Ok(inside) = out.strip_prefix(&path) {
        ensure!(
            out != path,
            "it is the folder for the results too. Give --out one of its own"
        );
        entries
            .retain(|it| !Path::new(&it.name).starts_with(inside) && !inside.starts_with(&it.name));
    }
    Ok(entries)
}

/// The first part of its name, and the rest with the slash between.
fn top(entry: &Entry) -> (&str, &str) {
    let at = entry.name.find('/').unwrap_or(entry.name.len());
    entry.name.split_at(at)
}

/// The names at the top, each with whether it is a folder's.
fn tops(entries: &[Entry]) -> BTreeMap<&str, bool> {
    let all = entries.iter().map(top);
    let named = all.filter(|(top, _)| !top.is_empty() && !listing::is_clutter(top));
    named.map(|(top, rest)| (top, !rest.is_empty())).collect()
}

fn is_paperwork(name: &str) -> bool {
    let is_named = PAPERWORK
        .iter()
        .any(|end| name.to_lowercase().ends_with(end));
    is_named && hosted(name).is_none()
}

/// A name at the top that belongs inside a submission, and how many there could be submissions.
fn survey<'a>(lab: &Lab, entries: &'a [Entry]) -> (Option<&'a str>, usize) {
    let (id, tops) = (&lab.id, tops(entries));
    let mut parts = vec![id.clone(), format!("{id}.zip"), format!("{id}.rs")];
    parts.extend(["src", "labkit", "cargo.toml", "writeup.md"].map(str::to_owned));
    parts.extend(lab.folder("src").map(|(path, _)| path.to_owned()));
    let is_part = |top: &str| parts.contains(&plain_name(top));
    let is_in_a_workspace = |top: &str| {
        Lab::ids()
            .chain(["labbook", "tests", STAND_INS])
            .any(|it| it == top)
    };
    let may_be_work = |(top, is_folder): &(&&str, &bool)| {
        let is_known = **is_folder
            || [".zip", ".rs"]
                .iter()
                .any(|end| plain_name(top).ends_with(end));
        is_known && !is_part(top) && !is_in_a_workspace(top)
    };
    (
        tops.keys().copied().find(|top| is_part(top)),
        tops.iter().filter(may_be_work).count(),
    )
}

/// Takes off a folder or a zip that only wraps the class at `path`.
fn unwrapped(lab: &Lab, entries: Vec<Entry>, path: &Path) -> Result<Vec<Entry>> {
    if let (Some(part), ..2) = survey(lab, &entries) {
        bail!(
            "it has {part}, so it looks like one learner's work, which `corelab grade {} --from PATH` grades. A class has a folder or a zip for each learner",
            lab.id
        );
    }
    let mut candidates = tops(&entries);
    candidates.retain(|name, _| !is_paperwork(name));
    let [(wrapper, is_folder)] = Vec::from_iter(candidates)[..] else {
        return Ok(entries);
    };
    let mut inner = Vec::from_iter(entries.iter().filter(|it| top(it).0 == wrapper).cloned());
    if !is_folder {
        inner = inner[0].unzip().unwrap_or_default();
    }
    let inner =
        Vec::from_iter((inner.iter()).map(|it| it.renamed(top(it).1.trim_start_matches('/'))));
    // Zipping a folder gives the zip its name.
    let is_zipped_folder = path.is_file() && path.file_stem().is_some_and(|it| it == wrapper);
    let is_class = tops(&inner).keys().any(|name| hosted(name).is_some())
        || matches!(survey(lab, &inner), (None, many) if many > 1 || many == 1 && is_zipped_folder);
    Ok(match is_class && hosted(wrapper).is_none() {
        true => inner,
        false => entries,
    })
}

fn sort(lab: &Lab, entries: &[Entry]) -> Result<Intake> {
    let (mut labels, mut passed_over) = (BTreeMap::new(), Vec::new());
    let tops = tops(entries);
    // Names such as `ada_2027_01_spsc.zip` only look like Canvas's: they share an id.
    let mut names_by_id = BTreeMap::new();
    let mut claims = tops.keys().filter_map(|top| canvas(top));
    let is_canvas = claims.all(|it| *names_by_id.entry(it.id).or_insert(it.name) == it.name);
    for (top, is_folder) in tops {
        match hosted(top).filter(|it| is_canvas || it.host != Some(Host::Canvas)) {
            Some(label) => _ = labels.insert(top, label),
            None if !is_folder && is_paperwork(top) => passed_over.push(top.to_owned()),
            None => _ = labels.insert(top, plain(top, is_folder)),
        }
    }
    let mut by_learner = BTreeMap::<_, (&Label, bool, Vec<Entry>)>::new();
    for entry in entries {
        let (top, rest) = top(entry);
        if let Some(label) = labels.get(top) {
            let theirs = by_learner
                .entry(label.id)
                .or_insert((label, false, Vec::new()));
            theirs.1 |= label.is_late;
            let name = format!("{}{rest}", label.own);
            theirs
                .2
                .push(entry.renamed(name.strip_prefix('/').unwrap_or(&name)));
        }
    }
    ensure!(!by_learner.is_empty(), "it holds no submission");
    ensure!(
        by_learner.len() <= MOST_LEARNERS,
        "it holds over {MOST_LEARNERS} submissions, which is the limit"
    );
    let hand_in = |(label, is_flagged_late, mut entries): (&Label, bool, Vec<Entry>)| {
        entries.retain(|it| !it.name.is_empty());
        HandIn {
            sender: Sender {
                id: label.id.to_owned(),
                name: label.name.to_owned(),
                host: label.host,
            },
            upload: Upload::read(lab, entries).map_err(|error| format!("{error:#}")),
            is_flagged_late,
        }
    };
    Ok(Intake {
        hand_ins: by_learner.into_values().map(hand_in).collect(),
        passed_over,
    })
}

fn hosted(top: &str) -> Option<Label<'_>> {
    moodle(top).or_else(|| canvas(top))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// `NAME_ID_assignsubmission_file`, as a folder or before a file's own name.
fn moodle(top: &str) -> Option<Label<'_>> {
    let (who, rest) = top.split_once(MOODLE_MARK)?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    Some(Label {
        id,
        name,
        host: Some(Host::Moodle),
        is_late: false,
        own: rest.split_once('_').map_or("", |(_, own)| own),
    })
}

/// `NAME[_LATE]_ID_ATTACHMENT_FILE`, or `NAME[_LATE]_ID_text.html` for an answer that was typed in.
fn canvas(top: &str) -> Option<Label<'_>> {
    let anonymous = top
        .strip_prefix("LATE_")
        .unwrap_or(top)
        .strip_prefix("anon_");
    let split = |(at, _)| {
        let (id, rest) = top[at + 1..].split_once('_')?;
        let own = match rest.split_once('_') {
            Some((attachment, own)) if is_number(attachment) => own,
            _ if ["text.html", "link.html"].contains(&rest) => rest,
            _ => return None,
        };
        (is_number(id) || anonymous.is_some()).then_some((&top[..at], id, own))
    };
    let mut splits = top.match_indices('_').filter_map(split);
    let (who, id, own) = splits.find(|(who, ..)| *who != "LATE")?;
    let on_time = who.strip_suffix("_LATE").or(who.strip_suffix("_late"));
    Some(Label {
        id,
        name: anonymous.map_or(on_time.unwrap_or(who), |_| id),
        // No gradebook takes an anonymous id.
        host: anonymous.is_none().then_some(Host::Canvas),
        is_late: on_time.is_some() || who.starts_with("LATE_"),
        own,
    })
}

fn plain(top: &str, is_folder: bool) -> Label<'_> {
    let stem = top
        .rsplit_once('.')
        .map_or(top, |(stem, _)| stem.trim_end_matches(".tar"));
    let id = if is_folder { top } else { stem };
    Label {
        id,
        name: id,
        host: None,
        is_late: false,
        own: if is_folder { "" } else { top },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosts_name_gives_the_learner_and_the_file() {
        for (top, expected) in [
            (
                "onetest_11_501_lib-2.rs",
                ("11", "onetest", false, "lib-2.rs"),
            ),
            (
                "de_two_LATE_12_502_my_1_2_x.zip",
                ("12", "de_two", true, "my_1_2_x.zip"),
            ),
            ("three_13_text.html", ("13", "three", false, "text.html")),
            (
                "LATE_anon_Xy3kP_504_lib.rs",
                ("Xy3kP", "Xy3kP", true, "lib.rs"),
            ),
            (
                "Tëst Five_15_assignsubmission_file",
                ("15", "Tëst Five", false, ""),
            ),
            (
                "Test Six_16_assignsubmission_file_",
                ("16", "Test Six", false, ""),
            ),
            (
                "Seven_17_assignsubmission_file_my_lib.rs",
                ("17", "Seven", false, "my_lib.rs"),
            ),
        ] {
            let label = hosted(top).unwrap();
            assert_eq!((label.id, label.name, label.is_late, label.own), expected);
        }
        assert_eq!(hosted("learner_12_spsc.zip"), None);
    }
}
