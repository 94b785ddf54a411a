"""Chapter 6: the lab's archiver in gem5, against what Amdahl's law expects from two cores."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from labbook.style import BLUE, ORANGE, panels
from labbook.sweep import by_cores

from . import _gem5
from ._gem5 import Results, each, number
from .amdahl import _fit, _karp_flatt, _speedup

COMMAND = _gem5.command("amdahl")

WAYS = {"phases": ORANGE, "pipeline": BLUE}
MOST = 16


def facts(result: list[Results]) -> dict[str, str]:
    (results,) = result
    found = _gem5.simulator(results)
    for way in WAYS:
        speedups = _speedups(results, way)
        base, serial, _ = _fit(speedups, unknowns=2)
        found |= {
            f"{way}-forecast": f"{_speedup(MOST, _karp_flatt(speedups[2], 2)):.1f}",
            f"{way}-fit-serial": f"{serial:.1%}",
            f"{way}-fit": f"{base * _speedup(MOST, serial):.1f}",
            f"{way}-8": f"{speedups[8]:.1f}",
            f"{way}-forecast-8": f"{_speedup(8, _karp_flatt(speedups[2], 2)):.1f}",
            **{f"{way}-misses-{n}": number(it) for n, it in each(results, way, "misses").items()},
            f"{way}-2": f"{speedups[2]:.2f}",
            f"{way}-{MOST}": f"{speedups[MOST]:.1f}",
            **{f"{way}-e-{n}": f"{e:.1%}" for n, e in _fractions(speedups).items()},
        }
    return found


def figures(result: list[Results]) -> dict[str, Figure]:
    (results,) = result
    figure, (left, right) = panels(columns=2, height=3.4)
    smooth = [MOST ** (step / 32) for step in range(33)]
    for way, colour in WAYS.items():
        speedups = _speedups(results, way)
        fractions = _fractions(speedups)
        left.plot(list(speedups), list(speedups.values()), "o-", color=colour, ms=4, label=way)
        forecast = [_speedup(n, fractions[2]) for n in smooth]
        left.plot(smooth, forecast, "--", color=colour, lw=1.2, label="its forecast")
        right.plot(list(fractions), list(fractions.values()), "o-", color=colour, ms=4)
        by_cores(left, list(speedups))
        by_cores(right, list(fractions))
    left.legend(loc="upper left")
    left.set(ylabel="Simulated speed-up", ylim=(0, None))
    right.set(ylabel="Karp-Flatt metric", ylim=(0, None))
    right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return {"amdahl-gem5": figure}


def _speedups(results: Results, way: str) -> dict[int, float]:
    cycles = each(results, way, "cycles")
    return {cores: cycles[1] / taken for cores, taken in cycles.items()}


def _fractions(speedups: dict[int, float]) -> dict[int, float]:
    return {n: _karp_flatt(speedup, n) for n, speedup in speedups.items() if n > 1}
