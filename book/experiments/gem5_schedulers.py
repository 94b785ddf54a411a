"""Chapter 18: one tree of tasks in gem5, through a global queue and by stealing."""

from matplotlib.figure import Figure

from labbook.style import BLUE, GREEN, ORANGE, PURPLE, panels
from labbook.sweep import by_cores

from . import _gem5
from ._gem5 import Results, each, number

COMMAND = _gem5.command("pool", "steal --workload stealing", "policies --workload lifo")

SCHEDULERS = {
    "locked": ("One queue, locked", ORANGE),
    "lock-free": ("One queue, lock-free", PURPLE),
    "lifo": ("Stealing, by spawn", BLUE),
    "stealing": ("Stealing, by join", GREEN),
}


def facts(result: list[Results]) -> dict[str, str]:
    found = _gem5.simulator(result[0])
    for name in SCHEDULERS:
        for count in ("cycles", "transfers"):
            for cores, value in _counts(result, name, count).items():
                found[f"{name}-{count}-{cores}"] = number(value)
        speedups = _speedups(result, name)
        found |= {f"{name}-speedup-{cores}": f"{it:.1f}" for cores, it in speedups.items()}
    return found


def figures(result: list[Results]) -> dict[str, Figure]:
    figure, (left, right) = panels(columns=2, height=3.6)
    for name, (label, colour) in SCHEDULERS.items():
        lines = [(left, _speedups(result, name)), (right, _counts(result, name, "transfers"))]
        for axes, line in lines:
            axes.plot(list(line), list(line.values()), "o-", color=colour, ms=4, label=label)
            by_cores(axes, list(line))
    left.set(ylabel="Simulated speed-up", ylim=(0, None))
    right.set(ylabel="Simulated transfers a task", ylim=(0, None))
    figure.legend(handles=left.lines, loc="outside upper center", ncols=2)
    return {"pools-gem5": figure}


def _counts(result: list[Results], name: str, count: str) -> dict[int, float]:
    return {cores: it for results in result for cores, it in each(results, name, count).items()}


def _speedups(result: list[Results], name: str) -> dict[int, float]:
    """Against the same scheduler with one worker."""
    cycles = _counts(result, name, "cycles")
    return {cores: cycles[1] / taken for cores, taken in cycles.items()}
