//! `course.toml`: which labs are set, when they are due, and what counts.

mod assignment;
mod calendar;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::assignment::Assignment;
use self::calendar::{LatePolicy, Written};
pub use self::calendar::{Lateness, moment, show_moment};
use crate::lab::Lab;

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    #[serde(skip)]
    pub path: PathBuf,
    version: Option<u32>,
    #[serde(default)]
    pub name: String,
    time_zone: Option<String>,
    pub seed: Option<u64>,
    #[serde(default)]
    pairs: Vec<Vec<Who>>,
    #[serde(default)]
    pub late: LatePolicy,
    #[serde(default, rename = "lab")]
    pub labs: Vec<SetLab>,
    #[serde(default, rename = "extension")]
    pub extensions: Vec<Extension>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetLab {
    pub id: String,
    #[serde(default = "one")]
    pub weight: f64,
    due: Option<Written>,
    /// The most marks for the write-up.
    pub writeup: Option<f64>,
    /// Without this, all of them.
    steps: Option<Vec<usize>>,
    #[serde(default)]
    hidden: Vec<String>,
    #[serde(default)]
    reveal: Reveal,
    checks: Option<PathBuf>,
    #[serde(default)]
    speed: bool,
    #[serde(default)]
    sim: bool,
    /// In place of the course's.
    pairs: Option<Vec<Vec<Who>>>,
    /// The title of its column in Canvas.
    pub column: Option<String>,
    grades: Option<PathBuf>,
}

/// When Gradescope shows a hidden check. The names are Gradescope's.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reveal {
    AfterDueDate,
    #[default]
    AfterPublished,
    #[serde(alias = "never")]
    Hidden,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pub who: Who,
    /// Without this, it is for every lab.
    lab: Option<String>,
    days: Option<u16>,
    due: Option<Written>,
}

/// A learner's id, login, email or name. An id may be written without quotes.
pub struct Who(pub String);

impl<'de> Deserialize<'de> for Who {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Who, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a learner's id, login, email or name")]
        enum Either {
            Text(String),
            Number(u64),
        }
        Ok(Who(match Either::deserialize(from)? {
            Either::Text(text) => text,
            Either::Number(number) => number.to_string(),
        }))
    }
}

fn one() -> f64 {
    1.0
}

impl Course {
    pub fn read(path: &Path) -> Result<Course> {
        let shown = path.display();
        let text = fs::read_to_string(path).with_context(|| {
            format!("cannot read {shown}. `corelab course new` writes a course to start from")
        })?;
        Course::parse(&text, path).with_context(|| format!("{shown} is wrong"))
    }

    fn parse(text: &str, path: &Path) -> Result<Course> {
        let mut course: Course = toml_edit::de::from_str(text)?;
        course.path = std::path::absolute(path)?;
        for lab in &mut course.labs {
            lab.id = Lab::find(&lab.id)?.id;
        }
        course.validate()?;
        Ok(course)
    }

    fn validate(&self) -> Result<()> {
        ensure!(
            self.version.is_none_or(|it| it <= FORMAT_VERSION),
            "it was written for a later Corelab"
        );
        ensure!(!self.labs.is_empty(), "it has no [[lab]]");
        self.zone()?;
        self.late.validate()?;
        for lab in &self.labs {
            let id = &lab.id;
            let twins = self.labs.iter().filter(|other| other.id == *id);
            ensure!(twins.count() == 1, "{id} is set twice");
            let is_sound = |number: f64| number.is_finite() && number >= 0.0;
            ensure!(
                is_sound(lab.weight) && lab.writeup.is_none_or(is_sound),
                "{id}: `weight` and `writeup` must be 0 or more"
            );
            self.due(lab).with_context(|| format!("{id}: `due`"))?;
            let mut paired = Vec::from_iter(self.pairs(lab).iter().flatten().map(|it| &it.0));
            paired.sort();
            if let Some(twice) = paired.windows(2).find(|two| two[0] == two[1]) {
                anyhow::bail!("{id}: {} is in two pairs", twice[0]);
            }
        }
        for extension in &self.extensions {
            let check = || {
                ensure!(
                    extension.days.is_some() != extension.due.is_some(),
                    "give either `days` or `due`"
                );
                ensure!(
                    extension.due.is_none() || extension.lab.is_some(),
                    "`due` needs a `lab`"
                );
                if let Some(id) = &extension.lab {
                    let lab = self.lab(id)?;
                    ensure!(lab.due.is_some(), "{id} has no `due` to extend");
                    self.extended(lab, extension)?;
                }
                Ok(())
            };
            check().with_context(|| format!("the extension for {}", extension.who.0))?;
        }
        Ok(())
    }

    pub fn lab(&self, id: &str) -> Result<&SetLab> {
        let found = self.labs.iter().find(|lab| lab.id.eq_ignore_ascii_case(id));
        found.with_context(|| {
            let ids = Vec::from_iter(self.labs.iter().map(|lab| lab.id.as_str()));
            format!("the course does not set {id}. It sets {}", ids.join(", "))
        })
    }

    pub fn zone(&self) -> Result<Option<TimeZone>> {
        let find = |name: &String| {
            let zone = TimeZone::get(name).ok();
            zone.with_context(|| format!("`{name}` is no time zone. Name one like Europe/Berlin"))
        };
        self.time_zone.as_ref().map(find).transpose()
    }

    pub fn due(&self, lab: &SetLab) -> Result<Option<ZonedDateTime>> {
        let zone = self.zone()?;
        (lab.due.as_ref().map(|due| due.moment(zone.as_ref()))).transpose()
    }

    /// The deadline that `extension` gives for `lab`, if it is for that lab.
    pub fn extended(&self, lab: &SetLab, extension: &Extension) -> Result<Option<ZonedDateTime>> {
        let is_for_it = (extension.lab.as_ref()).is_none_or(|id| id.eq_ignore_ascii_case(&lab.id));
        let Some(usual) = self.due(lab)?.filter(|_| is_for_it) else {
            return Ok(None);
        };
        let due = match &extension.due {
            Some(due) => due.moment(self.zone()?.as_ref())?,
            None => calendar::days_after(&usual, extension.days.unwrap_or_default().into())?,
        };
        ensure!(due >= usual, "it is before the lab's own deadline");
        Ok(Some(due))
    }

    pub fn pairs<'a>(&'a self, lab: &'a SetLab) -> &'a [Vec<Who>] {
        lab.pairs.as_ref().unwrap_or(&self.pairs)
    }

    /// Where `batch` keeps this lab's gradebook.
    pub fn grades(&self, lab: &SetLab) -> PathBuf {
        let usual = Path::new("grades").join(&lab.id);
        self.beside(lab.grades.as_ref().unwrap_or(&usual))
    }

    /// The labs that have first call on a learner's free days.
    pub fn due_before(&self, lab: &SetLab) -> Result<Vec<&SetLab>> {
        let dues = self.labs.iter().map(|it| Ok((self.due(it)?, it)));
        let mut dues = dues.collect::<Result<Vec<_>>>()?;
        dues.retain(|(due, _)| due.is_some());
        dues.sort_by(|a, b| a.0.cmp(&b.0));
        let labs = dues.into_iter().map(|(_, it)| it);
        Ok(labs.take_while(|it| it.id != lab.id).collect())
    }

    fn beside(&self, path: &Path) -> PathBuf {
        self.path.with_file_name("").join(path)
    }

    /// A warning, if it holds secrets and lies where it may be published.
    pub fn exposure(&self) -> Option<String> {
        let has_secrets = self.seed.is_some() || self.labs.iter().any(|it| it.checks.is_some());
        let is_shared = |dir: &&Path| {
            ["labs/kit", "labkit"]
                .iter()
                .any(|it| dir.join(it).is_dir())
        };
        let shared = self
            .path
            .ancestors()
            .find(is_shared)
            .filter(|_| has_secrets)?;
        Some(format!(
            "The course file is inside {}, which learners may get. Keep its seed and checks elsewhere.",
            shared.display()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str =
        "time_zone = 'Europe/Berlin'\n[[lab]]\nid = 'SPSC'\ndue = 2027-03-26T23:59:00\n";

    fn parse(text: &str) -> Result<Course, String> {
        Course::parse(text, Path::new("course.toml")).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn an_extension_keeps_the_time_of_day_when_the_clocks_change() {
        let course = parse(&format!("{START}[[extension]]\nwho = 7\ndays = 3")).unwrap();
        let due = course.extended(&course.labs[0], &course.extensions[0]);
        let due = due.unwrap().unwrap().timestamp().to_string();
        assert_eq!(due, "2027-03-29T21:59:00Z");
    }

    #[test]
    fn free_days_go_in_the_order_of_the_deadlines() {
        let more = "[[lab]]\nid = 'deque'\n[[lab]]\nid = 'mutex'\ndue = '2027-03-01'";
        let course = parse(&format!("{START}{more}")).unwrap();
        let before = course.due_before(&course.labs[0]).unwrap();
        assert_eq!(Vec::from_iter(before.iter().map(|it| &it.id)), ["mutex"]);
    }

    #[test]
    fn each_slip_is_named() {
        let with = |more: &str| format!("{START}{more}");
        for (text, cause) in [
            (with("wieght = 2"), "wieght"),
            (with("weight = -1"), "0 or more"),
            (
                with("pairs = [['a', 'b'], ['b', 'c']]"),
                "b is in two pairs",
            ),
            (with("[[lab]]\nid = 'spsc'"), "set twice"),
            (with("[[lab]]\nid = 'ring'"), "no lab `ring`"),
            (with("[[extension]]\nwho = 'a'"), "either `days` or `due`"),
            (
                with("[[extension]]\nwho = 'a'\nlab = 'deque'\ndays = 1"),
                "does not set deque",
            ),
            (
                with("[[extension]]\nwho = 'a'\nlab = 'spsc'\ndue = 2026-03-30"),
                "before the lab's own",
            ),
            (START.replace("Berlin", "Bonn"), "is no time zone"),
            (START.replace("time_zone", "name"), "has no time zone"),
        ] {
            let error = parse(&text).err().unwrap();
            assert!(error.contains(cause), "{error}");
        }
    }
}
