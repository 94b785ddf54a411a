//! Source that was handed in without its folders: a lone `lib.rs`, `lib-2.rs`, `mine/src/lib.rs`.

use std::collections::BTreeMap;

use anyhow::Result;
use corelab_protocol::STAND_INS;
use corelab_rules::Files;

use super::listing::Entry;
use super::{beneath, collect, only, shallowest};
use crate::lab::Lab;

/// Folders of a workspace whose Rust is not a solution.
const NOT_SOURCE: [&str; 5] = ["labkit", "tests", "examples", "loom", STAND_INS];

/// A file's name without the number that a browser or Canvas gives a copy, and that number.
pub fn uncopied(name: &str) -> (String, u32) {
    let name = name.to_lowercase();
    let (stem, end) = name.rsplit_once('.').unwrap_or((&name, ""));
    let numbered = stem.trim_end_matches(')');
    let plain = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    match numbered[plain.len()..].parse() {
        Ok(number) if plain.ends_with(['-', ' ', '(']) => {
            let plain = plain.trim_end_matches(['-', ' ', '(']);
            (format!("{plain}.{end}"), number)
        }
        _ => (name, 0),
    }
}

/// Of the copies of each file, the one with the highest number.
pub fn latest<'a>(
    entries: impl IntoIterator<Item = &'a Entry>,
    notes: &mut Vec<String>,
) -> Vec<&'a Entry> {
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        let (name, number) = uncopied(entry.file_name());
        let key = (entry.parent(), name);
        copies.entry(key).or_default().push((number, entry));
    }
    let last = |mut copies: Vec<(u32, &'a Entry)>| {
        copies.sort_by_key(|&(number, _)| number);
        let (_, last) = copies.pop()?;
        notes.extend((copies.iter()).map(|(_, earlier)| {
            format!("Took {} and not {}.", last.file_name(), earlier.file_name())
        }));
        Some(last)
    };
    copies.into_values().filter_map(last).collect()
}

/// The lab's files, with the starter's in place of any that are missing. `None` if there are none.
pub fn read(lab: &Lab, entries: &[Entry], notes: &mut Vec<String>) -> Result<Option<Files>> {
    let others = Vec::from_iter(Lab::ids().filter(|id| *id != lab.id).chain(NOT_SOURCE));
    let is_foreign = |part: &str| {
        let part = part.to_lowercase();
        others.contains(&part.trim_end_matches(".zip"))
    };
    let may_be_source = |it: &&Entry| {
        it.ends_in(".rs") && !it.is_clutter() && !it.parent().split('/').any(is_foreign)
    };
    let rust = latest(entries.iter().filter(may_be_source), notes);

    let mut files = lab.starter()?;
    let source = format!("{}/src/", lab.id);
    let starter = Vec::from_iter(files.keys().map(|path| path[source.len()..].to_owned()));
    // Where the starter has a file of this name.
    let place = |entry: &Entry| {
        let (name, _) = uncopied(entry.file_name());
        let named = |path: &&String| path.rsplit('/').next() == Some(&name);
        let is_whole = name == format!("{}.rs", lab.id) || rust.len() == 1 && starter.len() == 1;
        let found = starter.iter().find(named).cloned();
        found.or_else(|| is_whole.then(|| "lib.rs".to_owned()))
    };
    let is_root = |it: &&Entry| place(it).is_some_and(|path| path == "lib.rs");
    let root = only(&shallowest(rust.iter().copied().filter(is_root)))?;
    let placed = shallowest(rust.iter().copied().filter(|it| place(it).is_some()));
    let Some(folder) = root.or(placed.first().copied()).map(Entry::parent) else {
        return Ok(None);
    };
    let kept = Vec::from_iter(rust.iter().copied().cloned());
    let mut sources = beneath(folder, &kept);
    for (inner, entry) in sources.iter_mut().filter(|(inner, _)| !inner.contains('/')) {
        *inner = place(entry).unwrap_or_else(|| uncopied(inner).0);
    }
    let theirs = collect(lab, sources)?;
    let lacking = Vec::from_iter(files.keys().filter(|path| !theirs.contains_key(*path)));
    if !lacking.is_empty() {
        let names = Vec::from_iter(lacking.iter().map(|path| &path[source.len()..]));
        notes.push(format!("Used the starter's {}.", names.join(", ")));
    }
    files.extend(theirs);
    Ok(Some(files))
}

#[cfg(test)]
mod tests {
    use super::uncopied;

    #[test]
    fn a_copy_loses_its_number() {
        for (name, plain, number) in [
            ("lib-2.rs", "lib.rs", 2),
            ("Lib (10).RS", "lib.rs", 10),
            ("lib(1).rs", "lib.rs", 1),
            ("lib 3.rs", "lib.rs", 3),
            ("rc11.rs", "rc11.rs", 0),
            ("step_2.rs", "step_2.rs", 0),
        ] {
            assert_eq!(uncopied(name), (plain.to_owned(), number));
        }
    }
}
