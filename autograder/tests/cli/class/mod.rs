//! Grading a class. The same code is graded once, so most of these need only two or three grades.

mod course;
mod hosts;
mod intake;
mod marks;
mod private;
mod resume;

use std::collections::BTreeMap;

use crate::support::{Desk, Ran, edited, ring};

/// The first step of spsc is worth 17, and needs only the unit stage.
const COURSE: &str = "time_zone = 'Europe/Berlin'\n[[lab]]\nid = 'spsc'\nsteps = [1]\n";
const RIGHT: &str = "17";
const WRONG: &str = "14";

fn right() -> String {
    edited("spsc", &[])
}

/// It fails one check: it takes a capacity of 0.
fn wrong() -> String {
    ring(&[("assert!(capacity > 0,", "assert!(true,")])
}

type Row = BTreeMap<String, String>;

impl Desk {
    /// `more` follows the lab's table.
    fn with_course(more: &str) -> Desk {
        let desk = Desk::new();
        desk.write("course.toml", format!("{COURSE}{more}"));
        desk
    }

    fn batch(&self, path: &str, flags: &[&str]) -> Ran {
        self.run(
            &[
                &["batch", path, "--lab=spsc", "--course=course.toml"],
                flags,
            ]
            .concat(),
        )
    }

    /// By the cell of `key`.
    fn table(&self, path: &str, key: &str) -> BTreeMap<String, Row> {
        let rows = csv::Reader::from_path(self.path(path))
            .unwrap()
            .into_deserialize::<Row>();
        rows.map(Result::unwrap)
            .map(|row| (row[key].clone(), row))
            .collect()
    }

    fn gradebook(&self) -> BTreeMap<String, Row> {
        self.table("grades/spsc/gradebook.csv", "id")
    }

    /// Each id and its score, as `a=17 b=`.
    fn scores(&self) -> String {
        let rows = self.gradebook().into_iter();
        Vec::from_iter(rows.map(|(id, row)| format!("{id}={}", row["score"]))).join(" ")
    }
}

impl Ran {
    #[track_caller]
    fn assert_says(&self, code: i32, text: &str) {
        let said = format!("{}{}", self.stdout, self.stderr);
        let said = Vec::from_iter(said.split_whitespace()).join(" ");
        assert!(self.code == code && said.contains(text), "{self:#?}");
    }
}
