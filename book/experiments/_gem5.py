"""What the experiments that run `corelab sim` share."""

from typing import Any

Results = dict[str, Any]


def command(*runs: str) -> str:
    """Prints a JSON list of the references' results. Each of `runs` is a lab and its flags."""
    each = (f"./corelab sim {run} --reference --json" for run in runs)
    return f"set -e; echo [; {'; echo ,; '.join(each)}; echo ]"


def simulator(results: Results) -> dict[str, str]:
    """The fact that makes a recording's small print name gem5, and not this machine."""
    return {"simulator": f"gem5 {results['gem5']}"}


def each(results: Results, workload: str, count: str) -> dict[int, float]:
    """That count for one operation, by the number of cores."""
    runs = (run for run in results["runs"] if run["workload"] == workload)
    return {run["cores"]: run["each"][count] for run in runs}


def number(value: float) -> str:
    """As `corelab sim` prints it."""
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"
