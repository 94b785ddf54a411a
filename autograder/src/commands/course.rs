//! Starts a `course.toml`, shows what one says, and adds its labs up.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use corelab_report::count;

use super::{bullet, show};
use crate::cache;
use crate::class::sheet::marks;
use crate::class::totals;
use crate::course::{Assignment, Course, SetLab, show_moment};
use crate::grader;

const TEMPLATE: &str = include_str!("../../templates/course.toml");

#[derive(Args)]
pub struct CourseArgs {
    #[command(subcommand)]
    action: Action,
    #[arg(
        long,
        value_name = "FILE",
        default_value = "course.toml",
        global = true
    )]
    course: PathBuf,
}

#[derive(Subcommand)]
enum Action {
    /// Write a course of the eight core labs, with a fresh private seed
    New,
    /// Show what the course sets, or say what is wrong with it
    Check {
        /// List this lab's checks
        id: Option<String>,
    },
    /// Add the labs' gradebooks up, by their weights
    Totals {
        /// [default: totals.csv beside the course]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

pub fn run(
    CourseArgs {
        action,
        course: path,
    }: &CourseArgs,
) -> Result<u8> {
    if let Action::New = action {
        ensure!(!path.exists(), "{} is there already", path.display());
        // TOML's whole numbers have a sign.
        let seed = getrandom::u64()? >> 1;
        cache::write_whole(path, TEMPLATE.replace("@SEED@", &seed.to_string()))?;
    }
    let course = Course::read(path)?;
    let mut warnings = Vec::from_iter(course.exposure());
    match action {
        Action::New => show(format!(
            "Wrote {}. Set its time zone, labs and deadlines, and run `corelab course check`.",
            path.display()
        ))?,
        Action::Check { id: None } => show(overview(&course)?)?,
        Action::Check { id: Some(id) } => show(checks(&Assignment::new(id, Some(&course))?)?)?,
        Action::Totals { out } => warnings.extend(write_totals(
            &course,
            out.as_deref().unwrap_or(&path.with_file_name("totals.csv")),
        )?),
    }
    warnings.iter().try_for_each(|it| show(bullet(it)))?;
    Ok(0)
}

fn write_totals(course: &Course, out: &Path) -> Result<Vec<String>> {
    let totals = totals::of(course)?;
    cache::write_whole(out, totals.csv)?;
    show(format!("Wrote {}.", out.display()))?;
    Ok(totals.warnings)
}

fn overview(course: &Course) -> Result<String> {
    let all_weights: f64 = course.labs.iter().map(|lab| lab.weight).sum();
    let mut lines = vec![
        course.name.clone(),
        format!("{:10} {:>7}  {:9} Due", "Lab", "Weight", "Marks"),
    ];
    for lab in &course.labs {
        let assignment = Assignment::new(&lab.id, Some(course))?;
        let most = assignment.max_score(&assignment.lab()?);
        let most = lab
            .writeup
            .map_or(most.to_string(), |it| format!("{most} + {}", marks(it)));
        let due = course
            .due(lab)?
            .map_or("no deadline".to_owned(), |it| show_moment(&it));
        let share = 100.0 * lab.weight / all_weights.max(f64::MIN_POSITIVE);
        lines.push(format!("{:10} {share:>6.1}%  {most:9} {due}", lab.id));
        lines.extend(
            particulars(course, lab, &assignment)?
                .iter()
                .map(|it| format!("{:30} {it}", "")),
        );
    }
    let late = &course.late;
    lines.push(format!(
        "\nLate work: {} for each learner, then {}% off for each day.",
        count(late.free_days as usize, "free day"),
        marks(late.percent_per_day)
    ));
    lines.push(match course.seed {
        Some(_) => "The seed is private.".to_owned(),
        None => "There is no private seed, so learners can run the very schedules that mark them."
            .to_owned(),
    });
    Ok(lines.join("\n").trim_start().to_owned())
}

fn particulars(course: &Course, lab: &SetLab, assignment: &Assignment) -> Result<Vec<String>> {
    let whole = assignment.lab()?;
    let tasks = grader::tasks(&whole, &assignment.options());
    let hidden = tasks
        .iter()
        .filter(|it| assignment.hides(&it.scenario.id, &it.name(), it.step));
    let counted = [
        (hidden.count(), "hidden check"),
        (course.pairs(lab).len(), "pair"),
    ];
    let mut lines = Vec::from_iter(
        counted
            .iter()
            .filter(|it| it.0 > 0)
            .map(|&(number, what)| count(number, what)),
    );
    for extension in &course.extensions {
        let due = course.extended(lab, extension)?;
        lines.extend(due.map(|due| format!("{} for {}", show_moment(&due), extension.who.0)));
    }
    Ok(lines)
}

fn checks(assignment: &Assignment) -> Result<String> {
    let lab = assignment.lab()?;
    let mut tasks = grader::tasks(&lab, &assignment.options());
    tasks.sort_by_key(|task| task.step);
    let longest = tasks
        .iter()
        .map(|it| it.scenario.id.len())
        .max()
        .unwrap_or_default();
    let mut lines = vec![format!("Step Marks  {:longest$}  Name", "Id")];
    for task in tasks {
        let (id, name) = (&task.scenario.id, task.name());
        let hidden = if assignment.hides(id, &name, task.step) {
            "  (hidden)"
        } else {
            ""
        };
        lines.push(format!(
            "{:>4} {:>5}  {id:longest$}  {name}{hidden}",
            task.step, task.points
        ));
    }
    Ok(lines.join("\n"))
}
