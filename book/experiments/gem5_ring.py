"""One ring and two spoilt copies, in the checkers, in the cost model, in gem5 and on real cores."""

import argparse
import hashlib
import json
import subprocess
import tomllib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from matplotlib.figure import Figure

from labbook.style import BLUE, GREEN, ORANGE, panels

from . import _gem5
from .recording import BOOK, _machine

COMMAND = "python -m experiments.gem5_ring"

Ring = dict[str, Any]
Edits = list[tuple[str, str]]

LAB = BOOK.parent / "labs" / "spsc"
RINGS = ["padded", "unpadded", "relaxed"]
STREAM = ["--cores", "2", "--workload", "stream"]
RELAXED: Edits = [
    (
        "tail.store(self.tail, Release)",
        "tail.store(self.tail, labkit::sync::atomic::Ordering::Relaxed)",
    )
]
# For the control. The indices still share a line, but not with the fields that are only read.
FIELDS_APART: Edits = [
    (
        "slots: Box<[UnsafeCell<MaybeUninit<T>>]>,",
        "slots: CachePadded<Box<[UnsafeCell<MaybeUninit<T>>]>>,",
    ),
    ("slots: (0..length)", "slots: CachePadded::new((0..length)"),
    (".collect(),", ".collect()),"),
    ("capacity: usize,\n}", "capacity: CachePadded<usize>,\n}"),
    ("        capacity,\n", "        capacity: CachePadded::new(capacity),\n"),
    ("== ring.capacity", "== *ring.capacity"),
]
MODEL_RACE = "In the cost model: A data race."


def facts(result: dict[str, Any]) -> dict[str, str]:
    rings, machine = result["rings"], result["machine"]
    padded, unpadded = rings["padded"], rings["unpadded"]
    kind = "" if machine["hypervisor"] == "none" else "virtual "
    cpu = f"{machine['cpu']}, {machine['cores']} {kind}cores"
    verb = "timed" if "hardware_nanoseconds" in padded["directory"] else "checked"
    found = {
        "simulator": f"{_gem5.simulator(result)['simulator']}, and {verb} on {cpu}",
        "cpu": cpu,
        "loom-executions": f"{_executions(padded, 'loom', 'loom'):,}",
        "rc11-executions": f"{_executions(padded, 'stepped', 'rc11'):,}",
        "items": f"{padded['directory']['operations']:,}",
        "summary": _table(
            rings,
            {
                "loom": lambda ring: "passes" if _passes(ring, "loom") else "**data race**",
                "Cost model, transfers": _model,
                "gem5, simulated misses": lambda ring: _count(ring, "misses"),
                "Hardware, time": _time,
            },
        ),
        "checks": _table(
            rings,
            {
                "`loom`": lambda ring: _passed(ring, "loom"),
                "`stepped`": lambda ring: _passed(ring, "stepped"),
                "The budget in gem5": _budget,
            },
            "Checks passed",
        ),
        "times": _table(
            rings,
            {
                "Simulated cycles, in order": lambda ring: _count(ring, "cycles"),
                "Simulated cycles, out of order": lambda ring: _count(ring, "cycles", "-o3"),
                "Measured time": _time,
            },
            "For each item",
        ),
        "unpadded-o3-misses": _count(unpadded, "misses", "-o3"),
    }
    for name, ring in rings.items():
        found |= {f"{name}-{it}": _count(ring, it) for it in ["cycles", "misses", "transfers"]}
        found |= {f"{name}-model": _model(ring), f"{name}-time": _time(ring)}
    for name, core in [("slowdown", "directory"), ("o3-slowdown", "directory-o3")]:
        found[name] = f"{unpadded[core]['each']['cycles'] / padded[core]['each']['cycles']:.1f}"
    return found


def figures(result: dict[str, Any]) -> dict[str, Figure]:
    names = {"padded": "Padded", "unpadded": "Unpadded", "control": "Unpadded, other\nfields moved"}
    runs = [result["rings"][name]["directory"] for name in names]
    series = {
        "Model's transfers": (BLUE, [run["model_transfers"] for run in runs]),
        "gem5's misses": (ORANGE, [run["each"]["misses"] for run in runs]),
        "gem5's transfers": (GREEN, [run["each"]["transfers"] for run in runs]),
    }
    drawing, (axes,) = panels(height=3.4)
    for place, (label, (colour, values)) in enumerate(series.items()):
        rows = [row + 0.27 * (place - 1) for row in range(len(runs))]
        bars = axes.barh(rows, values, 0.24, color=colour, label=label)
        axes.bar_label(bars, [_gem5.number(value) for value in values], padding=4)
    axes.set_yticks(range(len(runs)), list(names.values()))
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel("For each item, on two simulated cores")
    axes.grid(visible=False)
    drawing.legend(loc="outside upper center", ncols=3)
    return {"four-ways-counts": drawing}


def _table(rings: dict[str, Ring], rows: dict[str, Callable[[Ring], str]], corner: str = "") -> str:
    lines = [[corner, *(name.capitalize() for name in RINGS)], ["---", *["--:"] * len(RINGS)]]
    lines += [[label, *(cell(rings[name]) for name in RINGS)] for label, cell in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _count(ring: Ring, count: str, core: str = "") -> str:
    return _gem5.number(ring[f"directory{core}"]["each"][count])


def _model(ring: Ring) -> str:
    transfers = ring["directory"].get("model_transfers")
    return "**data race**" if transfers is None else _gem5.number(transfers)


def _time(ring: Ring) -> str:
    nanoseconds = ring["directory"].get("hardware_nanoseconds")
    return "(not timed)" if nanoseconds is None else f"{_gem5.number(nanoseconds)} ns"


def _stage(ring: Ring, stage: str) -> list[dict[str, Any]]:
    return [check for check in ring["checks"] if check["stage"] == stage]


def _passes(ring: Ring, stage: str) -> bool:
    return all(check["status"] == "passed" for check in _stage(ring, stage))


def _passed(ring: Ring, stage: str) -> str:
    statuses = [check["status"] for check in _stage(ring, stage)]
    text = f"{statuses.count('passed')} of {len(statuses)}"
    return text if _passes(ring, stage) else f"**{text}**"


def _budget(ring: Ring) -> str:
    (check,) = (check for check in _stage(ring, "cost") if check["id"] == "stream")
    return {"passed": "met", "failed": "**missed**", "skipped": "not tried"}[check["status"]]


def _executions(ring: Ring, stage: str, search: str) -> int:
    searches = (it for check in _stage(ring, stage) for it in check["searches"])
    return sum(it["executions"] for it in searches if it["search"] == search)


def _source(edits: Edits) -> str:
    source = (LAB / "variants" / "cached-indices.rs").read_text(encoding="utf-8")
    for find, replace in edits:
        if find not in source:
            raise SystemExit(f"cached-indices.rs no longer has `{find}`")
        source = source.replace(find, replace)
    return source


def _no_padding() -> Edits:
    mutants = tomllib.loads((LAB / "mutants.toml").read_text(encoding="utf-8"))["mutant"]
    (mutant,) = (it for it in mutants if it["name"] == "no-padding")
    return [(edit["find"], edit["replace"]) for edit in mutant["edits"]]


def _corelab(action: str, folder: Path, *flags: str) -> dict[str, Any]:
    command = ["./corelab", action, "spsc", "--from", str(folder), "--json", *flags]
    done = subprocess.run(command, cwd=BOOK.parent, stdout=subprocess.PIPE, check=False)
    # 1 says that the ring is at fault, as some of these are meant to be.
    if done.returncode not in (0, 1):
        raise SystemExit(f"`{' '.join(command)}` could not finish:\n{done.stdout.decode()}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def _grade(folder: Path) -> list[dict[str, Any]]:
    """Without the traces, which quote the solution, or the seeded searches, whose length varies."""
    return [
        {key: check[key] for key in ["stage", "id", "status", "kind"]}
        | {"searches": [it for it in check["searches"] if it["search"] != "seeds"]}
        for check in _corelab("grade", folder, "--sim")["checks"]
        if check["stage"] in ("loom", "stepped", "cost")
    ]


def _simulate(folder: Path, *flags: str) -> dict[str, Any]:
    results = _corelab("sim", folder, *STREAM, *flags)
    for failure in results["failures"]:
        if not (folder.name == "relaxed" and failure["message"].startswith(MODEL_RACE)):
            raise SystemExit(f"The {folder.name} ring failed. {failure['message']}")
    return results


def _measure(scratch: Path, *, hardware: bool) -> dict[str, Any]:
    unpadded = _no_padding()
    edits = {
        "padded": [],
        "unpadded": unpadded,
        "relaxed": RELAXED,
        "control": unpadded + FIELDS_APART,
    }
    rings: dict[str, Ring] = {}
    programs = {}
    for name, changes in edits.items():
        folder, out = scratch / name, scratch / f"{name}-out"
        (folder / "spsc" / "src").mkdir(parents=True)
        (folder / "spsc" / "src" / "lib.rs").write_text(_source(changes), encoding="utf-8")
        beside = "model,hardware" if hardware and name in RINGS else "model"
        results = _simulate(folder, "--beside", beside, "--out", str(out))
        rings[name] = {"directory": results["runs"][0]}
        programs[name] = hashlib.sha256((out / "program").read_bytes()).digest()
        if name in RINGS:
            rings[name]["directory-o3"] = _simulate(folder, "--machine", "directory-o3")["runs"][0]
            rings[name]["checks"] = _grade(folder)
    if programs["relaxed"] != programs["padded"]:
        raise SystemExit("four-ways.md says that Relaxed gives the same program, and it does not")
    return {"gem5": results["gem5"], "machine": _machine(), "rings": rings}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="experiments.gem5_ring", description=__doc__)
    parser.add_argument("--no-hardware", action="store_true", help="for a machine that is busy")
    hardware = not parser.parse_args().no_hardware
    with TemporaryDirectory() as scratch:
        print(json.dumps(_measure(Path(scratch), hardware=hardware)))
