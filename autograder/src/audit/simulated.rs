//! Grades the gem5 stage. The reference must pass it, the mutants marked `gem5` must go over its
//! budgets, and every right variant must run to its end.

use anyhow::{Result, ensure};
use corelab_protocol::{FailureKind, Stage};
use corelab_rules::Files;
use rayon::prelude::*;

use super::{Counts, LabAudit, MutantResult, VariantResult};
use crate::grader::Grader;
use crate::lab::{Lab, Mutant, Mutants};
use crate::progress::Progress;

pub fn audit_gem5_stage(
    grader: &Grader,
    lab: &Lab,
    only: &[String],
    progress: &Progress,
) -> Result<LabAudit> {
    ensure!(
        !lab.simulated_tasks().is_empty(),
        "{} has no gem5 stage",
        lab.id
    );
    let simulator = grader.simulator(progress)?;
    let try_one = |name: &str, files: &Files| -> Result<VariantResult> {
        // A mutant or a variant of a lab of exercises holds only those that it changes.
        let mut whole = lab.reference();
        whole.retain(|_, _| !lab.exercises().is_empty());
        whole.extend(files.clone());
        let simulate = || grader.simulate(&simulator, lab, &whole, &Progress::silent());
        let (mut objections, mut over_budget) = (Vec::new(), Vec::new());
        for (check, finding) in progress.task(name, simulate)?.findings {
            let (list, why) = match (finding.outcome.failure, finding.undecided) {
                (Some(it), _) if it.kind == FailureKind::OverBudget => {
                    (&mut over_budget, it.message)
                }
                (Some(it), _) => (&mut objections, it.message),
                (None, Some(why)) => (&mut objections, why),
                (None, None) => continue,
            };
            list.push(format!("{check}: {why}"));
        }
        Ok(VariantResult {
            name: name.to_owned(),
            accepted: objections.is_empty(),
            objections,
            over_budget,
        })
    };

    let is_picked = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
    let (mut mutants, mut variants) = (Mutants::of(lab)?.written, lab.variants());
    mutants.retain(|mutant| mutant.gem5 && is_picked(&mutant.name));
    variants.retain(|(name, _)| is_picked(name));
    let phase = format!("{}: in gem5", lab.id);
    progress.phase(&phase, 1 + mutants.len() + variants.len());
    let reference = try_one("the reference", &lab.reference())?;
    let faults = [reference.objections, reference.over_budget].concat();
    ensure!(
        faults.is_empty(),
        "the reference of {} fails `{}`",
        lab.id,
        faults.join("; ")
    );

    let try_mutant = |mutant: &Mutant| {
        let mut tried = try_one(&mutant.name, &mutant.files)?;
        let check = tried.over_budget.pop();
        tried.objections.insert(0, mutant.fault.clone());
        Ok(MutantResult {
            name: mutant.name.clone(),
            generated: false,
            fault: tried.objections.join(" "),
            source: mutant.source.clone(),
            stage: check.as_ref().map(|_| Stage::Cost),
            check,
            argument: None,
        })
    };
    let mutant_results = mutants.par_iter().with_max_len(1).map(try_mutant);
    let mutant_results = mutant_results.collect::<Result<Vec<_>>>()?;
    let variant_results = variants
        .par_iter()
        .with_max_len(1)
        .map(|(name, files)| try_one(name, files));
    let variant_results = variant_results.collect::<Result<Vec<_>>>()?;
    Ok(LabAudit {
        lab: lab.id.clone(),
        counts: Counts::of(&mutant_results, &variant_results, &[]),
        mutant_results,
        argued_results: Vec::new(),
        variant_results,
    })
}
