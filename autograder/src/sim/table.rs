//! The results as text: a block for each workload, and a column for each number of cores.

use console::style;

use super::results::{Failure, MEASURES, Results, Run};
use crate::lab::Workload;

const NAMES: usize = 26;
const COLUMN: usize = 9;
const KEY: &str = "Cycles are the whole run's, shared out over its operations, so fewer means more throughput. \
    A miss is an access that a core's cache cannot serve alone. An invalidation is a copy lost to another \
    core's write. A transfer is a line sent from one core's cache to another's.";

pub fn table(results: &Results, width: usize) -> String {
    let prose = |text: &str| textwrap::fill(text, width);
    let mut lines = vec![bold(&format!("{}: {}", results.lab, results.title))];
    lines.extend(results.setting().as_deref().map(prose));
    if !results.needs.is_empty() {
        let needs = corelab_report::timed_on(&results.lab, &results.needs, width);
        lines.push(needs.trim_end().to_owned());
    }
    for workload in &results.workloads {
        if results.runs_of(workload).next().is_some() {
            let aside = if workload.baseline {
                " (to compare with)"
            } else {
                ""
            };
            lines.push(format!("\n{}{aside}", bold(&workload.id)));
            lines.push(prose(&workload.about));
            lines.extend(block(results, workload));
        }
    }
    for failures in results
        .failures
        .chunk_by(|a, b| a.workload == b.workload && a.stop == b.stop)
    {
        let stop = &failures[0].stop;
        lines.push(format!("\n{}", bold(&format!("✗ {}", name(failures)))));
        lines.push(textwrap::indent(
            &textwrap::fill(&stop.message, width - 2),
            "  ",
        ));
        lines.extend(stop.detail.iter().map(|it| textwrap::indent(it, "    ")));
    }
    if !results.runs.is_empty() {
        let key = style(prose(KEY)).dim().force_styling(true);
        lines.push(format!("\n{key}"));
    }
    lines.push(format!(
        "Only a grade says that it is right: corelab grade {}",
        results.lab
    ));
    lines.join("\n")
}

fn bold(text: &str) -> String {
    style(text).bold().force_styling(true).to_string()
}

fn block(results: &Results, workload: &Workload) -> Vec<String> {
    let cores = results.cores();
    let row = |name: &str, cell: &dyn Fn(usize) -> Option<String>| {
        let cells = Vec::from_iter(cores.iter().map(|&cores| cell(cores)));
        let shown = cells.iter().map(|it| it.as_deref().unwrap_or("-"));
        let shown: String = shown.map(|cell| format!("{cell:>COLUMN$}")).collect();
        (cells.iter().any(Option::is_some)).then(|| format!("  {name:NAMES$}{shown}"))
    };
    let figures = |name: &str, figure: &dyn Fn(&Run) -> Option<f64>| {
        row(name, &|cores| {
            let run = results.runs_of(workload).find(|run| run.cores == cores)?;
            figure(run).map(number)
        })
    };
    let heading = |cores| Some(format!("{cores} core{}", if cores == 1 { "" } else { "s" }));
    let mut rows = vec![row(&format!("for each {}", workload.per), &heading)];
    rows.extend(MEASURES.map(|(name, of)| figures(name, &|run| Some(of(&run.each)))));
    rows.push(figures("transfers, cost model", &|run| run.model_transfers));
    rows.push(figures("nanoseconds, this machine", &|run| {
        run.hardware_nanoseconds
    }));
    rows.into_iter().flatten().collect()
}

fn number(value: f64) -> String {
    match value {
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => format!("{value:.0}"),
    }
}

fn name(failures: &[Failure]) -> String {
    let cores = Vec::from_iter(failures.iter().filter_map(|it| Some(it.cores?.to_string())));
    match (&failures[0].workload, cores.join(", ")) {
        (None, _) => "nothing was simulated".to_owned(),
        (Some(workload), cores) if cores == "1" => format!("{workload}, on 1 core"),
        (Some(workload), cores) => format!("{workload}, on {cores} cores"),
    }
}
