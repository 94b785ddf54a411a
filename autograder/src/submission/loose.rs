//! Finds a lab's source among files that may have lost their folders, or gained a copy's number.

use std::collections::BTreeMap;

use anyhow::Result;
use corelab_protocol::STAND_INS;
use corelab_rules::Files;

use super::listing::Entry;
use super::{beneath, collect, only, roots, shallowest};
use crate::lab::Lab;

/// Folders of a workspace whose Rust is not a solution.
const NOT_SOURCE: [&str; 5] = ["labkit", "tests", "examples", "loom", STAND_INS];

/// A file's name without the number that a browser or Canvas gives a copy, and that number.
pub fn uncopied(name: &str) -> (String, u32) {
    let (stem, end) = name.rsplit_once('.').unwrap_or((name, ""));
    let numbered = stem.trim_end_matches(')');
    let plain = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    match numbered[plain.len()..].parse() {
        Ok(number) if plain.ends_with(['-', ' ', '(']) => {
            let plain = plain.trim_end_matches(['-', ' ', '(']);
            (format!("{plain}.{end}"), number)
        }
        _ => (name.to_owned(), 0),
    }
}

/// In lower case, and with no copy's number.
pub fn plain_name(name: &str) -> String {
    uncopied(name).0.to_lowercase()
}

/// Of the copies of each file, the one with the highest number, or else the last.
pub fn latest<'a>(
    entries: impl IntoIterator<Item = &'a Entry>,
    notes: &mut Vec<String>,
) -> Vec<&'a Entry> {
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        let key = (entry.parent(), plain_name(entry.file_name()));
        copies.entry(key).or_default().push(entry);
    }
    let last =
        |mut copies: Vec<&'a Entry>| {
            copies.sort_by_key(|it| uncopied(it.file_name()).1);
            let last = copies.pop()?;
            notes.extend(copies.iter().map(|earlier| {
                match (last.file_name(), earlier.file_name()) {
                    (one, other) if one == other => format!("Took the last of two called {one}."),
                    (one, other) => format!("Took {one} and not {other}."),
                }
            }));
            Some(last)
        };
    copies.into_values().filter_map(last).collect()
}

/// It lies in another lab's folder, or in one that never holds a solution.
pub fn is_foreign(lab: &Lab, entry: &Entry) -> bool {
    let is_theirs = |part: &str| {
        let part = part.to_lowercase();
        let part = part.trim_end_matches(".zip");
        NOT_SOURCE.contains(&part) || part != lab.id && Lab::ids().any(|id| id == part)
    };
    entry.is_clutter() || entry.parent().split('/').any(is_theirs)
}

pub struct Found {
    pub files: Files,
    /// The folder that they are from.
    pub folder: String,
}

/// `None` if nothing there looks like the lab.
pub fn read(lab: &Lab, entries: &[Entry], notes: &mut Vec<String>) -> Result<Option<Found>> {
    let source = format!("{}/src/", lab.id);
    let starter = lab.starter()?.into_iter();
    let starter =
        Files::from_iter(starter.map(|(path, text)| (path[source.len()..].to_owned(), text)));
    let mut rust = Vec::from_iter(
        entries
            .iter()
            .filter(|it| it.ends_in(".rs") && !is_foreign(lab, it)),
    );
    rust = latest(rust, &mut Vec::new());
    // Where the starter has a file of this name.
    let place = |entry: &Entry| {
        let name = plain_name(entry.file_name());
        starter
            .keys()
            .find(|path| path.rsplit('/').next() == Some(&name))
            .cloned()
    };
    let is_root = |it: &&Entry| plain_name(it.file_name()) == "lib.rs";
    let is_whole = |it: &&Entry| {
        plain_name(it.file_name()) == format!("{}.rs", lab.id)
            || rust.len() == 1 && starter.len() == 1
    };
    let candidates = [
        roots(lab, entries),
        shallowest(rust.iter().copied().filter(is_root)),
        shallowest(rust.iter().copied().filter(is_whole)),
    ];
    let root = only(
        candidates
            .iter()
            .find(|it| !it.is_empty())
            .map_or(&[], Vec::as_slice),
    )?;
    let placed = shallowest(rust.iter().copied().filter(|it| place(it).is_some()));
    let Some(folder) = root.or(placed.first().copied()).map(Entry::parent) else {
        return Ok(None);
    };
    // Outside a `src/`, the folders beside a crate's root are not all its modules.
    let is_tidy = folder.to_lowercase().ends_with("src/");
    let inside = beneath(folder, entries).into_iter().map(|(_, entry)| entry);
    let inside = latest(inside.filter(|it| is_tidy || !is_foreign(lab, it)), notes);
    let named = inside.into_iter().map(|entry| {
        let (within, own) = (
            &entry.parent()[folder.len()..],
            uncopied(entry.file_name()).0,
        );
        let path = match within.is_empty() {
            true if root.is_some_and(|root| root.name == entry.name) => "lib.rs".to_owned(),
            true => place(entry)
                .filter(|it| !is_tidy || !it.contains('/'))
                .unwrap_or(own),
            false => format!("{within}{own}"),
        };
        (path, entry)
    });
    let mut files = collect(lab, named.collect())?;
    complete(&mut files, &source, starter, notes);
    Ok(Some(Found {
        files,
        folder: folder.to_owned(),
    }))
}

/// Takes from the starter what the crate lacks, and points out what it never uses.
fn complete(files: &mut Files, source: &str, mut starter: Files, notes: &mut Vec<String>) {
    let module = |path: &str| {
        path.trim_end_matches(".rs")
            .trim_end_matches("/mod")
            .to_owned()
    };
    let is_wanted = |path: &str, files: &Files| {
        let name = module(path)
            .rsplit('/')
            .next()
            .map(|name| format!("mod {name};"));
        path == "lib.rs" || name.is_some_and(|name| files.values().any(|text| text.contains(&name)))
    };
    let mut supplied = Vec::new();
    while let Some(path) = (starter.keys())
        .find(|path| {
            is_wanted(path, files)
                && files
                    .keys()
                    .all(|it| module(&it[source.len()..]) != module(path))
        })
        .cloned()
    {
        files.insert(
            format!("{source}{path}"),
            starter.remove(&path).unwrap_or_default(),
        );
        supplied.push(path);
    }
    if !supplied.is_empty() {
        notes.push(format!("Used the starter's {}.", supplied.join(", ")));
    }
    let paths = files.keys().map(|it| &it[source.len()..]);
    let unused =
        Vec::from_iter(paths.filter(|it| !is_wanted(it, files) && !starter.contains_key(*it)));
    if !unused.is_empty() {
        notes.push(format!("The crate does not use {}.", unused.join(", ")));
    }
}

#[cfg(test)]
mod tests {
    use super::uncopied;

    #[test]
    fn a_copy_loses_its_number() {
        for (name, plain, number) in [
            ("lib-2.rs", "lib.rs", 2),
            ("Lib (10).RS", "Lib.RS", 10),
            ("lib(1).rs", "lib.rs", 1),
            ("lib 3.rs", "lib.rs", 3),
            ("rc11.rs", "rc11.rs", 0),
            ("step_2.rs", "step_2.rs", 0),
        ] {
            assert_eq!(uncopied(name), (plain.to_owned(), number));
        }
    }
}
