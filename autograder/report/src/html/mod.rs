//! The report as one page that loads nothing.

mod view;

use minijinja::value::Serde;
use minijinja::{Environment, Error};
use serde::Serialize;

use crate::Report;

/// For other pages that should look like a report.
pub const STYLE: &str = include_str!("templates/page.css");

/// What a course puts at the head of a report that it hands back.
#[derive(Serialize)]
pub struct Cover {
    pub name: String,
    /// The mark that counts, if there is one, and what it is out of.
    pub score: Option<(String, String)>,
    /// How it came about: a label and a text for each line.
    pub lines: Vec<(String, String)>,
}

/// A template whose name ends in `.html` escapes every value that it is given.
const TEMPLATES: [(&str, &str); 6] = [
    ("page.html", include_str!("templates/page.html")),
    ("overview.html", include_str!("templates/overview.html")),
    ("failure.html", include_str!("templates/failure.html")),
    ("lanes.html", include_str!("templates/lanes.html")),
    ("page.css", STYLE),
    ("lanes.js", include_str!("templates/lanes.js")),
];

/// The report as one page that stands alone. It can be read without its script.
pub fn html(report: &Report) -> String {
    render(report, None).expect("the built-in templates render any report")
}

/// The same page, under a course's cover.
pub fn html_under(cover: &Cover, report: &Report) -> String {
    render(report, Some(cover)).expect("the built-in templates render any report")
}

fn render(report: &Report, cover: Option<&Cover>) -> Result<String, Error> {
    let mut environment = Environment::new();
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    let page = environment.get_template("page.html")?;
    page.render(Serde(view::Page::new(report, cover)))
}
