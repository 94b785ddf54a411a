"""gem5's protocol trace of three cores that share a line, for the stepper to read."""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from . import _gem5

OUT = "target/gem5-trace"
COMMAND = (
    f"./corelab sim coherence --reference --cores 3 --workload watched --trace --out {OUT} >&2"
    f" && python -m experiments.gem5_trace {OUT}/watched-3"
)
DATA = Path(__file__).resolve().parent.parent / "theme/widgets/coherence/recording.js"
LINE = re.compile(r"line (0x\w+)\]")
DEMAND = re.compile(r"L1Cache +(Inv|Fwd_GET[SX]) ")


def _line(row: str) -> str:
    found = LINE.search(row)
    return found[1] if found else ""


def _demands(rows: list[str]) -> Counter[str]:
    """How often each line was asked of a cache that held it."""
    return Counter(_line(row) for row in rows if DEMAND.search(row))


def _keep(run: Path) -> dict[str, Any]:
    """The rows of the lines that were asked for more than once, as gem5 wrote them."""
    rows = (run / "trace.txt").read_text(encoding="utf-8").splitlines()
    demands = _demands(rows)
    return {
        "gem5": json.loads((run / "outcome.json").read_text(encoding="utf-8"))["gem5"],
        "rows": [row.rstrip() for row in rows if demands[_line(row)] > 1],
    }


def facts(result: dict[str, Any]) -> dict[str, str]:
    [(busiest, _)] = _demands(result["rows"]).most_common(1)
    text = "\n".join(row for row in result["rows"] if _line(row) == busiest)

    def cycles(ending: str) -> str:
        """What the accesses took that ended with this transition."""
        taken = {int(n) for n in re.findall(rf"(\d+) cycles\n.*L1Cache +{ending} ", text)}
        least, most = min(taken), max(taken)
        span = str(least) if least == most else f"{least} to {most}"
        return f"{span} cycle{'s' * (most > 1)}"

    return {
        **_gem5.simulator(result),
        "hit": cycles("(?:Load +S>S|Store +M>M)"),
        "from-memory": cycles("Data_Exclusive +IS>E"),
        "from-owner": cycles("DataS_fromL1 +IS>S"),
        "upgrade": cycles("Ack_all +SM>M"),
    }


def figures(result: dict[str, Any]) -> dict[str, Figure]:
    return {}


def files(result: dict[str, Any]) -> dict[Path, str]:
    rows = "\n".join(result["rows"])
    header = "// Rows of gem5's trace.txt. Written by `make figures ONLY=gem5-trace`: do not edit."
    return {DATA: f"{header}\n\nexport default `\n{rows}\n`;\n"}


if __name__ == "__main__":
    print(json.dumps(_keep(Path(sys.argv[1]))))
