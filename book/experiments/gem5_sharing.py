"""Chapter 5's counters in gem5: by the number of cores, the size of a line and the machine."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from labbook.style import BLUE, GREEN, MUTED, ORANGE, panels
from labbook.sweep import by_cores

from . import _gem5, recording
from ._gem5 import Results, each, number
from .measuring import _rounded

# The machines' clock, and the cores of every run that varies something else.
GIGAHERTZ = 2
CORES = 4
NANOSECONDS = "\N{NO-BREAK SPACE}ns"
LINES = [16, 32, 64, 128, 256]
MACHINES = ["directory", "snooping", "directory-o3", "snooping-o3"]
LOOKS = {"packed": (ORANGE, "o-"), "spaced": (BLUE, "s-"), "sharded": (GREEN, "^--")}

# The flags of each run. The first is the default machine, whose lines are 64 bytes.
RUNS = {
    "directory": "",
    **{f"line-{n}": f"--cores {CORES} --line {n} --workload packed,spaced" for n in (16, 32)},
    **{f"line-{n}": f"--cores {CORES} --line {n}" for n in (128, 256)},
    **{name: f"--cores {CORES} --machine {name} --workload packed" for name in MACHINES[1:]},
    "one-line": "--cores 16 --line 128 --workload packed",
    "long-hops": f"--cores {CORES} --hop-latency 40 --workload packed",
}
COMMAND = _gem5.command(*(f"coherence {flags}".strip() for flags in RUNS.values()))


def facts(result: list[Results]) -> dict[str, str]:
    runs = _named(result)
    cycles = {name: each(runs["directory"], name, "cycles") for name in LOOKS}
    packed, spaced = cycles["packed"], cycles["spaced"]
    found = _gem5.simulator(runs["directory"])
    for name, curve in cycles.items():
        found |= {f"{name}-{cores}": number(value) for cores, value in curve.items()}
        for line, value in _by_line(runs, name, "cycles").items():
            found[f"{name}-line-{line}"] = number(value)
    chapter = recording.kept_facts("coherence")
    one_line, a_line_each = (_nanoseconds(chapter[key]) for key in ("one-line", "a-line-each"))
    long_hops = each(runs["long-hops"], "packed", "cycles")[CORES]
    return found | {
        "spaced-speedup": _rounded(spaced[1] / spaced[16]),
        "instructions": f"{each(runs['directory'], 'spaced', 'instructions')[1]:.0f}",
        "one-line": number(each(runs["one-line"], "packed", "cycles")[16]),
        "long-hops": number(long_hops),
        "long-hops-extra": number(long_hops - packed[CORES]),
        # As the chapter gives its times: what one add takes on each of two threads.
        "packed-time": f"{2 * packed[2] / GIGAHERTZ:.0f}{NANOSECONDS}",
        "spaced-time": f"{2 * spaced[2] / GIGAHERTZ:.0f}{NANOSECONDS}",
        "ratio": _rounded(packed[2] / spaced[2]),
        "hardware-ratio": _rounded(one_line / a_line_each),
        "machines": _machines(runs),
    }


def figures(result: list[Results]) -> dict[str, Figure]:
    runs = _named(result)
    return {"gem5-cores": _cores(runs["directory"]), "gem5-lines": _lines(runs)}


def _named(result: list[Results]) -> dict[str, Results]:
    runs = dict(zip(RUNS, result, strict=True))
    return runs | {"line-64": runs["directory"]}


def _nanoseconds(fact: str) -> float:
    return float(fact.removesuffix(NANOSECONDS))


def _by_line(runs: dict[str, Results], workload: str, count: str) -> dict[int, float]:
    counted = {line: each(runs[f"line-{line}"], workload, count) for line in LINES}
    return {line: values[CORES] for line, values in counted.items() if values}


def _machines(runs: dict[str, Results]) -> str:
    counts = ["cycles", "misses", "invalidations", "transfers"]
    rows = [["Simulated machine", *map(str.capitalize, counts)], ["---", *["--:"] * len(counts)]]
    for name in MACHINES:
        rows.append([f"`{name}`", *(number(each(runs[name], "packed", c)[CORES]) for c in counts)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _plot(axes: Axes, workload: str, curve: dict[int, float]) -> None:
    colour, look = LOOKS[workload]
    axes.plot(list(curve), list(curve.values()), look, color=colour, label=workload, clip_on=False)


def _cores(results: Results) -> Figure:
    figure, (time, moves) = panels(2, height=3.3)
    for name in LOOKS:
        _plot(time, name, each(results, name, "cycles"))
        _plot(moves, name, each(results, name, "transfers"))
    for axes in (time, moves):
        by_cores(axes, list(each(results, "packed", "cycles")))
    ticks = [10, 20, 40, 80, 160]
    time.set(yscale="log", ylabel="Simulated cycles an add", ylim=(8, 200))
    time.set_yticks(ticks, map(str, ticks))
    time.yaxis.set_minor_locator(NullLocator())
    moves.set(ylabel="Simulated transfers an add", ylim=(0, 1.15))
    time.legend(loc="lower left")
    return figure


def _lines(runs: dict[str, Results]) -> Figure:
    figure, (time, moves) = panels(2, height=3.3)
    for axes, count, top in [(time, "cycles", 100), (moves, "transfers", 1.15)]:
        for name in LOOKS:
            _plot(axes, name, _by_line(runs, name, count))
        axes.axvline(64, color=MUTED, linestyle=":", linewidth=1.2, zorder=1)
        axes.set_xscale("log", base=2)
        axes.set_xticks(LINES, map(str, LINES))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set(xlabel="Bytes in a line", ylabel=f"Simulated {count} an add", ylim=(0, top))
    moves.legend(loc="center left")
    return figure
