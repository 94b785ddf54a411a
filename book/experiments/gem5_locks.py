"""Chapter 10: four spin locks in gem5, and the fair ones on a bus and on 32 cores."""

from matplotlib.figure import Figure

from labbook.style import BLUE, GREEN, ORANGE, PURPLE, panels
from labbook.sweep import by_cores

from . import _gem5
from ._gem5 import Results, each, number

COMMAND = _gem5.command(
    "spinlock", "fairlock", "fairlock --cores 32", "fairlock --machine snooping --cores 16"
)

# The colours are those of the chapter's model.
LOCKS = {
    "test-and-set": ("Test-and-set", ORANGE),
    "spinlock": ("With backoff", PURPLE),
    "ticket": ("Ticket", BLUE),
    "mcs": ("MCS", GREEN),
}
COUNTS = {"cycles": "Simulated cycles a turn", "misses": "Simulated misses a turn"}


def facts(result: list[Results]) -> dict[str, str]:
    found = _gem5.simulator(result[0])
    for count in COUNTS:
        for lock in LOCKS:
            for cores, value in _directory(result, lock, count).items():
                found[f"{lock}-{count}-{cores}"] = number(value)
        for lock in ("ticket", "mcs"):
            found[f"{lock}-{count}-snooping"] = number(each(result[-1], lock, count)[16])
    return found


def figures(result: list[Results]) -> dict[str, Figure]:
    figure, both = panels(columns=2, height=3.4)
    for axes, (count, label) in zip(both, COUNTS.items(), strict=True):
        for lock, (name, colour) in LOCKS.items():
            line = _directory(result, lock, count)
            axes.plot(list(line), list(line.values()), "o-", color=colour, ms=4, label=name)
        axes.set(ylabel=label, ylim=(0, None))
        axes.locator_params(axis="y", steps=[1, 2, 5])
        by_cores(axes, list(_directory(result, "mcs", count)))
    figure.legend(handles=both[0].lines, loc="outside upper center", ncols=len(LOCKS))
    return {"spinning-gem5": figure}


def _directory(result: list[Results], lock: str, count: str) -> dict[int, float]:
    sweeps = (each(it, lock, count) for it in result if it["machine"]["name"] == "directory")
    return {cores: value for sweep in sweeps for cores, value in sweep.items()}
