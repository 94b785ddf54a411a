"""Times `corelab batch` on classes of several sizes, in which every submission has to be graded.

python autograder/tests/hosts/time_batch.py LAB SIZE...
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from samples import CHECKOUT, write_class


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def time_batch(lab: str, size: int, folder: Path) -> str:
    write_class(folder / "class", lab, size)
    batch = [CHECKOUT / "target/debug/corelab", "batch", "class", "--lab", lab, "--out", "out"]

    def run() -> tuple[float, float]:
        wall, cpu = time.monotonic(), cpu_seconds()
        subprocess.run(batch, cwd=folder, check=True, capture_output=True)
        return time.monotonic() - wall, cpu_seconds() - cpu

    (wall, cpu), (again, _) = run(), run()
    with (folder / "out/gradebook.csv").open() as gradebook:
        scores = [float(row["score"]) for row in csv.DictReader(gradebook)]
    reports = len(list(folder.glob("out/store/results/*.json")))
    assert len(scores) == reports == size
    return (
        f"{lab}, {size} submissions, mean score {sum(scores) / size:.1f}: {wall:.0f} s. "
        f"Each: {wall / size:.2f} s, and {cpu / size:.2f} s of CPU. Run again: {again:.1f} s."
    )


if __name__ == "__main__":
    for size in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as folder:
            print(time_batch(sys.argv[1], int(size), Path(folder)), flush=True)
