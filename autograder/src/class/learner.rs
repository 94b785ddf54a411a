//! Who a submission is from, and the ways in which a file may name them.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::assets;

const LONGEST_FILE_NAME: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Learner {
    pub id: String,
    pub name: String,
    /// From the roster: an email, a login, another id.
    pub aliases: Vec<String>,
    /// Moodle numbers its participants afresh for each assignment.
    pub is_numbered_by_moodle: bool,
}

impl Learner {
    pub fn new(id: &str, name: &str) -> Learner {
        Learner {
            id: id.to_owned(),
            name: name.to_owned(),
            ..Learner::default()
        }
    }

    pub fn add_alias(&mut self, alias: &str) {
        if !alias.is_empty() && !self.has_id(alias) && !self.has_alias(alias) {
            self.aliases.push(alias.to_owned());
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        fold(&self.id) == fold(id)
    }

    pub fn has_alias(&self, text: &str) -> bool {
        let text = fold(text);
        let answers = |alias: String| alias == text || alias.split('@').next() == Some(&text);
        self.aliases.iter().map(|alias| fold(alias)).any(answers)
    }

    fn has_very_name(&self, text: &str) -> bool {
        fold(&self.name) == fold(text)
    }

    /// With the family name first or last, and with or without spaces, as Canvas writes it.
    pub fn has_name(&self, text: &str) -> bool {
        let letters = |text: &str| fold(text).replace(|it: char| !it.is_alphanumeric(), "");
        let words = Vec::from_iter(self.name.split([' ', ',']));
        let turned = |at| letters(&[&words[at..], &words[..at]].concat().concat());
        let text = letters(text);
        !text.is_empty() && (0..words.len()).any(|at| turned(at) == text)
    }

    /// Whether a learner in another lab's gradebook is this one.
    pub fn is_also(&self, other: &Learner) -> bool {
        let email = |it: &Learner| {
            it.aliases
                .iter()
                .find(|it| it.contains('@'))
                .map(|it| fold(it))
        };
        match (email(self), email(other)) {
            (Some(one), Some(other)) => one == other,
            _ if self.is_numbered_by_moodle && other.is_numbered_by_moodle => {
                self.has_very_name(&other.name)
            }
            _ if self.is_numbered_by_moodle || other.is_numbered_by_moodle => {
                self.has_name(&other.name)
            }
            _ => self.has_id(&other.id) || self.has_alias(&other.id) || other.has_alias(&self.id),
        }
    }

    pub fn label(&self) -> String {
        corelab_report::clean(&match self.id == self.name {
            true => self.id.clone(),
            false => format!("{} ({})", self.name, self.id),
        })
    }

    /// A name for their files, which is safe in a path, a link and a command.
    pub fn file_name(&self) -> String {
        let safe =
            |(at, it): (usize, char)| match it.is_alphanumeric() || at > 0 && "-_.".contains(it) {
                true => it,
                false => '_',
            };
        let name = String::from_iter(
            self.id
                .chars()
                .take(LONGEST_FILE_NAME)
                .enumerate()
                .map(safe),
        );
        match name == self.id {
            true => name,
            false => format!("{name}-{}", &assets::digest([("", &self.id)])[..6]),
        }
    }
}

/// A spreadsheet may change the case of a name, and drops the zeros that lead a number.
pub fn fold(text: &str) -> String {
    let text = String::from_iter(text.trim().nfc()).to_lowercase();
    match text.bytes().all(|it| it.is_ascii_digit()) && text.len() > 1 {
        true => format!("{:0>1}", text.trim_start_matches('0')),
        false => text,
    }
}

/// Where in `learners` the one called `who` is: by id, or else by an alias, or else by name.
pub fn find<'a>(
    learners: impl Iterator<Item = &'a Learner> + Clone,
    who: &str,
) -> Result<Option<usize>> {
    let by_id = first_to_fit(learners.clone(), who, [Learner::has_id, Learner::has_alias])?;
    by_id.map_or_else(|| find_named(learners, who), |at| Ok(Some(at)))
}

/// One person's name may be another's, turned round.
pub fn find_named<'a>(
    learners: impl Iterator<Item = &'a Learner> + Clone,
    name: &str,
) -> Result<Option<usize>> {
    first_to_fit(learners, name, [Learner::has_very_name, Learner::has_name])
}

fn first_to_fit<'a>(
    learners: impl Iterator<Item = &'a Learner> + Clone,
    who: &str,
    tests: [fn(&Learner, &str) -> bool; 2],
) -> Result<Option<usize>> {
    for test in tests {
        let mut found = learners.clone().enumerate().filter(|(_, it)| test(it, who));
        match (found.next(), found.next()) {
            (Some((_, one)), Some((_, other))) => {
                bail!(
                    "`{who}` could be {} or {}. Use an id",
                    one.label(),
                    other.label()
                )
            }
            (Some((at, _)), None) => return Ok(Some(at)),
            _ => {}
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_learner_is_found_by_any_of_their_names_and_never_by_a_guess() {
        let mut first = Learner::new("007", "Éa van Nul");
        first.add_alias("evn@example.org");
        let class = [first, Learner::new("8", "Twin"), Learner::new("9", "twin")];
        for who in [
            "7",
            "EVN",
            "evn@example.org",
            "van Nul, E\u{301}a",
            "vannuléa",
        ] {
            assert_eq!(find(class.iter(), who).unwrap(), Some(0), "{who}");
        }
        assert_eq!(find(class.iter(), "Nul").unwrap(), None);
        assert!(find(class.iter(), "twin").is_err());
    }

    #[test]
    fn file_names_are_safe_and_stay_apart() {
        let names =
            ["a b", "a_b", "../a", "-rf", "=1+1", "é"].map(|id| Learner::new(id, "").file_name());
        assert_eq!((&*names[1], &*names[5]), ("a_b", "é"));
        assert_ne!(names[0], names[1]);
        for name in names {
            assert!(
                !name.contains(['/', '=', ' ']) && !name.starts_with(['.', '-']),
                "{name}"
            );
        }
    }
}
