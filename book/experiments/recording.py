"""Runs an experiment, keeps its result, and makes its figures and facts from what was kept."""

import datetime
import importlib
import io
import json
import os
import platform
import re
import subprocess
from pathlib import Path
from types import ModuleType

import matplotlib
from matplotlib.figure import Figure

from labbook import style

BOOK = Path(__file__).resolve().parent.parent
# The book sets these variables for each theme.
THEMED = ["INK", "MUTED", "RULE", "PAPER", "BLUE", "ORANGE", "GREEN", "PURPLE", "GOLD"]


def names() -> list[str]:
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [path.stem.replace("_", "-") for path in modules if path.stem != "recording"]


def record(name: str) -> None:
    command = _experiment(name).COMMAND
    run = {
        "command": command,
        "date": datetime.datetime.now(datetime.UTC).date().isoformat(),
        "machine": _machine(),
        "result": json.loads(_output(command)),
    }
    _result_path(name).write_text(_as_json(run), encoding="utf-8")


def kept_facts(name: str) -> dict[str, str]:
    facts: dict[str, str] = json.loads(_result_path(name).read_text(encoding="utf-8"))["facts"]
    return facts


def derived(name: str) -> dict[Path, str]:
    """Each file that is made from the kept result, with the text that it should have."""
    experiment = _experiment(name)
    run = json.loads(_result_path(name).read_text(encoding="utf-8"))
    facts = experiment.facts(run["result"])
    files = {_result_path(name): _as_json({**run, "facts": facts})}
    with matplotlib.rc_context({**style.STYLE, "svg.fonttype": "none", "svg.hashsalt": name}):
        for title, figure in experiment.figures(run["result"]).items():
            files[BOOK / "src" / "figures" / f"{title}.svg"] = _as_svg(figure)
    if hasattr(experiment, "files"):
        files |= experiment.files(run["result"])
    # The manual is also read as plain Markdown, so its facts are written into it.
    marked = re.compile(rf"(<!-- fact {name} (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in sorted((BOOK / "src" / "manual").glob("*.md")):
        text = page.read_text(encoding="utf-8")
        if marked.search(text):
            files[page] = marked.sub(lambda found: f"{found[1]}{facts[found[2]]}\n{found[3]}", text)
    return files


def _experiment(name: str) -> ModuleType:
    return importlib.import_module(f".{name.replace('-', '_')}", __package__)


def _result_path(name: str) -> Path:
    return BOOK / "results" / f"{name}.json"


def _output(command: str) -> str:
    return subprocess.check_output(command, shell=True, cwd=BOOK.parent, text=True)


def _machine() -> dict[str, str | int]:
    fields = {
        row["field"]: row["data"] for row in json.loads(_output("LC_ALL=C lscpu -J"))["lscpu"]
    }
    return {
        "cpu": fields["Model name:"],
        "cores": len(os.sched_getaffinity(0)),
        "hypervisor": fields.get("Hypervisor vendor:", "none"),
        "system": f"{platform.system()} {platform.machine()}",
        "rustc": _output("rustc --version").split()[1],
    }


def _as_json(run: object) -> str:
    text = json.dumps(run, indent=1, ensure_ascii=False)
    # A list of numbers takes one line.
    return (
        re.sub(r"\[\n[-+\d\s.,e]*\]", lambda found: json.dumps(json.loads(found[0])), text) + "\n"
    )


def _as_svg(figure: Figure) -> str:
    buffer = io.StringIO()
    figure.savefig(
        buffer, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    svg = buffer.getvalue()
    for name in THEMED:
        colour = getattr(style, name)
        svg = svg.replace(f": {colour}", f": var(--figure-{name.lower()}, {colour})")
    # A clip's id is a hash of its exact corners, whose last bits differ between processors.
    for number, clip in enumerate(re.findall(r'<clipPath id="(\w+)"', svg)):
        svg = svg.replace(clip, f"clip{number}")
    return svg[svg.index("<svg") :]
