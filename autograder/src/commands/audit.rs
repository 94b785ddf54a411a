use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::{show, show_json};
use crate::assets;
use crate::audit::{Counts, LabAudit, audit, audit_gem5_stage};
use crate::grader::Grader;
use crate::lab::Lab;
use crate::progress::Progress;

#[derive(Serialize)]
struct Audit {
    version: u32,
    #[serde(flatten)]
    counts: Counts,
    labs: Vec<LabAudit>,
}

pub fn run(id: Option<&str>, only: &[String], sim: bool, json: bool) -> Result<u8> {
    assets::need_solutions("there is nothing to audit. Run `./corelab audit` in a checkout")?;
    let mut labs = id.map_or_else(Lab::all, |id| Ok(vec![Lab::find(id)?]))?;
    labs.retain(|lab| !sim || id.is_some() || !lab.simulated_tasks().is_empty());
    let audit = if sim { audit_gem5_stage } else { audit };
    let progress = Progress::new();
    let grader = Grader::new(&progress)?;
    let labs = labs
        .iter()
        .map(|lab| audit(&grader, lab, only, &progress))
        .collect::<Result<Vec<_>>>()?;
    drop(progress);
    let counts = labs
        .iter()
        .map(|lab| lab.counts)
        .fold(Counts::default(), Counts::plus);
    if json {
        show_json(&Audit {
            version: 1,
            counts,
            labs,
        })?;
    } else {
        labs.iter().try_for_each(describe)?;
        show(format!("In all: {}", summary(counts)))?;
    }
    Ok(u8::from(!counts.is_clean()))
}

fn describe(audit: &LabAudit) -> Result<()> {
    show(&audit.lab)?;
    let column = audit
        .mutant_results
        .iter()
        .map(|result| result.name.len())
        .max()
        .unwrap_or(0);
    let mut by_stage = BTreeMap::new();
    for result in &audit.mutant_results {
        result
            .stage
            .into_iter()
            .for_each(|stage| *by_stage.entry(stage).or_insert(0) += 1);
        show(match &result.check {
            Some(check) => format!("  ✓ {:column$}  {check}", result.name),
            None => format!("  ✗ {:column$}  SURVIVED: {}", result.name, result.fault),
        })?;
    }
    for result in &audit.argued_results {
        let argument = textwrap::fill(result.argument.as_deref().unwrap_or_default(), 88);
        show(format!(
            "  - {}, counted apart:\n{}",
            result.name,
            textwrap::indent(&argument, "      ")
        ))?;
    }
    for result in &audit.variant_results {
        let (mark, verdict) = match (result.accepted, result.over_budget.is_empty()) {
            (true, true) => ('✓', "accepted"),
            (true, false) => ('✓', "accepted, without full marks for cost"),
            (false, _) => ('✗', "REJECTED"),
        };
        show(format!(
            "  {mark} {:column$}  {verdict}",
            format!("variant {}", result.name)
        ))?;
        result
            .objections
            .iter()
            .try_for_each(|objection| show(format!("      {objection}")))?;
    }
    let stages: Vec<_> = by_stage
        .iter()
        .map(|(stage, count)| format!("{stage} {count}"))
        .collect();
    show(format!(
        "  {}\n  First caught by: {}\n ",
        summary(audit.counts),
        stages.join(", ")
    ))
}

fn summary(
    Counts {
        mutants,
        caught,
        variants,
        accepted,
        argued,
    }: Counts,
) -> String {
    format!(
        "{caught} of {mutants} mutants caught, {argued} more counted apart; {accepted} of {variants} variants accepted."
    )
}
