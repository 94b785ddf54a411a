//! Lays a sheet out. What it says is decided elsewhere.

mod text;

use minijinja::value::Serde;
use minijinja::{Environment, Error};

use crate::Sheet;

/// Lines of a program have letters, and steps have numbers, so parts have these.
const PART_NAMES: [&str; 4] = ["i", "ii", "iii", "iv"];
const THREAD_NAMES: [&str; 3] = ["A", "B", "C"];

/// A template whose name ends in `.html` escapes every value that it is given.
const TEMPLATES: [(&str, &str); 3] = [
    ("page.html", include_str!("page.html")),
    ("blocks.html", include_str!("blocks.html")),
    ("page.css", include_str!("page.css")),
];

impl Sheet {
    /// One page that stands alone, and prints each question on a side of A4 or Letter.
    pub fn html(&self) -> String {
        self.render()
            .expect("the built-in templates render any sheet")
    }

    fn render(&self) -> Result<String, Error> {
        let mut environment = Environment::new();
        environment.add_global("part_names", Serde(PART_NAMES));
        environment.add_global("thread_names", Serde(THREAD_NAMES));
        for (name, source) in TEMPLATES {
            environment.add_template(name, source)?;
        }
        environment.get_template("page.html")?.render(Serde(self))
    }
}
