"""The audit of the gem5 stage: what each reference spends, and what each mutant does."""

import re
from typing import Any

from matplotlib.figure import Figure

COMMAND = "./corelab audit --sim --json"

OVER = re.compile(r"On (\d+) simulated cores?, each (\w+) costs (\S+) (\w+).*? budget is (\S+)\. ")


def facts(result: dict[str, Any]) -> dict[str, str]:
    rows = ["| Lab | Cores | Budget | The mutants spend | Variants within it |", "|---" * 5 + "|"]
    for lab in result["labs"]:
        caught = [OVER.findall(mutant["check"])[0] for mutant in lab["mutant_results"]]
        cores, per, _, count, budget = caught[0]
        spent = ", ".join(f"{float(found[2]):,g}" for found in caught)
        within = sum(not variant["over_budget"] for variant in lab["variant_results"])
        cells = [f"`{lab['lab']}`", cores, f"{float(budget):,g} {count} for each {per}", spent]
        rows.append(f"| {' | '.join(cells)} | {within} of {lab['variants']} |")
    summary = (
        "`make record ONLY=gem5-stage` made that from the audit, which caught {caught} of {mutants}"
        " mutants. {accepted} of {variants} variants ran to their end. A variant is right, but"
        " need not be cheap."
    )
    return {"table": "\n".join([*rows, "", summary.format(**result)])}


def figures(_result: dict[str, Any]) -> dict[str, Figure]:
    return {}
