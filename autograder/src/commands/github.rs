//! Writes a workflow for learners' repositories, and the scripts that Classroom 50 runs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::show;
use crate::cache;
use crate::course::{Assignment, Course};
use crate::lab::Lab;

const WORKFLOW: &str = include_str!("../../templates/github/workflow.yml");
const AUTOGRADER: &str = include_str!("../../templates/github/autograder.py");

#[derive(Args)]
pub struct GithubArgs {
    /// The workspace that learners' repositories start from, or with --classroom50 the classroom's folder
    dir: PathBuf,
    /// The Docker lab's image, where you have published it
    #[arg(long, value_name = "NAME")]
    image: String,
    /// The labs to grade [default with --course: the course's]
    #[arg(
        long = "lab",
        value_name = "ID",
        value_delimiter = ',',
        required_unless_present = "course"
    )]
    labs: Vec<String>,
    /// Only its labs and their steps are used. Nothing private is written
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// Write Classroom 50's autograders, and no workflow
    #[arg(long)]
    classroom50: bool,
}

pub fn run(args: &GithubArgs) -> Result<u8> {
    let image = &args.image;
    ensure!(
        !image.is_empty()
            && image
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "./:@_-".contains(it)),
        "`{image}` is not the name of an image"
    );
    let course = args.course.as_deref().map(Course::read).transpose()?;
    let mut ids = Vec::from_iter(&args.labs);
    if ids.is_empty() {
        ids.extend(course.iter().flat_map(|it| &it.labs).map(|lab| &lab.id));
    }
    let labs = ids
        .into_iter()
        .map(|id| Assignment::new(id, course.as_ref())?.lab());
    let labs = labs.collect::<Result<Vec<_>>>()?;
    let words = |lab: &Lab| lab.id.clone() + &lab.steps_flag();
    if !args.classroom50 {
        let matrix = serde_json::to_string(&Vec::from_iter(labs.iter().map(words)))?;
        let workflow = WORKFLOW
            .replace("[\"@LABS@\"]", &matrix)
            .replace("@IMAGE@", image);
        return write(&args.dir.join(".github/workflows/corelab.yml"), &workflow).map(|()| 0);
    }
    for lab in &labs {
        let path = args
            .dir
            .join(format!("autograders/{}/autograder.py", lab.id));
        write(&path, &AUTOGRADER.replace("@LAB@", &words(lab)))?;
    }
    show(format!(
        "Give each assignment its lab's id as its slug, and this runtime:\n  {}",
        serde_json::json!({ "container": { "image": image, "user": "root" } })
    ))?;
    Ok(0)
}

fn write(path: &Path, text: &str) -> Result<()> {
    ensure!(
        !fs::read(path).is_ok_and(|old| old != text.as_bytes()),
        "{} is there, and differs. Remove it to get a new one",
        path.display()
    );
    cache::write(path, text)?;
    show(format!("Wrote {}", path.display()))
}
