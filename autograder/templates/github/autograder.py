"""Classroom 50 runs this in a learner's checkout, inside the Corelab image."""

import subprocess
import sys
from pathlib import Path

LAB = "@LAB@"
OUTPUTS = {"--classroom50": Path("result.json"), "--summary": Path("release-body.md")}
COULD_NOT_GRADE = 2

command = ["corelab", "grade", *LAB.split(), "--from", "."]
for flag, path in OUTPUTS.items():
    # One that the learner committed must not pass for the grader's.
    path.unlink(missing_ok=True)
    command += [flag, str(path)]
status = subprocess.run(command, check=False).returncode
sys.exit(0 if status in (0, 1) else COULD_NOT_GRADE)
