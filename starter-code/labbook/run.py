"""What one `corelab bench --json` measured."""

import json
from pathlib import Path
from typing import Any, Self

import pandas as pd
from matplotlib.figure import Figure

from . import plots

CELL = ["workload", "threads"]


class Run:
    """A plot of workloads that were not timed says so, and gives None."""

    def __init__(self, results: dict[str, Any]) -> None:
        self.results = results
        self.label: str = results.get("label", results["source_sha256"][:8])
        self.measurements = pd.json_normalize(results["measurements"])
        # A lab with no public rival is held against its baselines.
        rivals = results["comparisons"] or [
            {**row, "peer": row["baseline"]} for row in results["baselines"]
        ]
        self.comparisons = pd.DataFrame(rivals, columns=[*CELL, "peer", "ratio", "low", "high"])

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(json.loads(Path(path).read_bytes()))

    @classmethod
    def empty(cls) -> Self:
        """One in which nothing was timed."""
        lists = ["measurements", "comparisons", "baselines", "workloads", "warnings", "failures"]
        return cls({"source_sha256": "", **{name: [] for name in lists}})

    @property
    def against_the_fastest(self) -> pd.DataFrame:
        """For each workload and thread count, the comparison with the fastest peer."""
        return self.comparisons.loc[self.comparisons.groupby(CELL, sort=False)["ratio"].idxmin()]

    def remarks(self) -> str:
        """The machine, then each warning and each thing that is missing."""
        if (machine := self.results.get("machine")) is None:
            return "Nothing was timed."
        lines = [f"On {machine['cpu'] or machine['architecture']}, with {machine['cores']} cores."]
        lines += [f"Warning: {warning['message']}" for warning in self.results["warnings"]]
        for stop in self.results["failures"]:
            at = " ({file}:{line})".format(**stop["site"]) if stop["site"] else ""
            lines.append(f"Not timed: {stop['workload'] or 'anything'}. {stop['message']}{at}")
            lines += [stop["detail"]] if stop["detail"] else []
        return "\n".join(lines)

    def throughput(self, *workloads: str) -> Figure | None:
        """Operations a second: bars, or lines where the threads were swept."""
        rows = self._rows(workloads)
        units = {row["name"]: row["operations"] for row in self.results["workloads"]}
        return None if rows is None else plots.throughput(rows, units)

    def latency(self, workload: str) -> Figure | None:
        """The percentiles, at the most threads."""
        rows = self._rows((workload,))
        if rows is None:
            return None
        of = next(row["latency_of"] for row in self.results["workloads"] if row["name"] == workload)
        return plots.latency(rows[rows["threads"] == rows["threads"].max()], of)

    def ratios(self) -> Figure | None:
        """Against each peer, with intervals."""
        if self._rows(()) is None:
            return None
        return plots.ratios(
            {f"against {peer}": rows for peer, rows in self.comparisons.groupby("peer", sort=False)}
        )

    def nanoseconds(
        self, workload: str, contender: str | None = None, threads: int | None = None
    ) -> float | None:
        """The time from one operation to the next. By default, yours at the most threads."""
        rows = self._rows((workload,))
        if rows is None:
            return None
        if threads is not None:
            rows = rows[rows["threads"] == threads]
        chosen = rows["role"] == "ours" if contender is None else rows["contender"] == contender
        return 1e9 / float(rows[chosen]["throughput"].iloc[-1])

    def round_trip(self, workload: str) -> float | None:
        """A bare cache line's, between the first two cores, while that workload was timed."""
        rows = self._rows((workload,))
        trips = pd.Series() if rows is None else rows["round_trip_ns"].dropna()
        return None if trips.empty else float(trips.iloc[-1])

    def _rows(self, workloads: tuple[str, ...]) -> pd.DataFrame | None:
        rows = self.measurements
        if workloads and not rows.empty:
            rows = rows[rows["workload"].isin(workloads)]
        if rows.empty:
            print(f"Nothing to show yet: {' or '.join(workloads) or 'the code'} was not timed.")
            return None
        return rows
