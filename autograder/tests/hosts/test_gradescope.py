"""The zip, set up and run in a container that is laid out and limited as Gradescope's smallest."""

import json
import os
import time
import zipfile

import pytest
from samples import CHECKOUT, solutions

BASE = os.environ.get("GRADESCOPE_BASE", "gradescope/autograder-base:ubuntu-22.04")
LIMITS = ["--cpus=0.5", "--memory=768m", "--memory-swap=768m"]
TEN_MINUTES = 600
SEED = "987654321012345"
COURSE = f"seed = {SEED}\n[[lab]]\nid = 'spsc'\nhidden = ['long-run']\n"
UNPACK = """
mkdir -p /autograder/source /autograder/results && cd /autograder/source &&
unzip -q /given/autograder.zip && cp run_autograder /autograder/ && bash setup.sh
"""


@pytest.fixture(scope="module")
def image(shell, command, unique, tmp_path_factory):
    given = tmp_path_factory.mktemp("given")
    (given / "course.toml").write_text(COURSE)
    course = ["--course", given / "course.toml"]
    shell(command, "gradescope", "spsc", *course, "--out", given / "autograder.zip")
    container, image, began = unique("setup"), unique("image"), time.monotonic()
    mount = f"--volume={given}:/given:ro"
    shell("docker", "run", "--name", container, *LIMITS, mount, BASE, "sh", "-c", UNPACK)
    print(f"set up in {time.monotonic() - began:.0f} s")
    shell("docker", "commit", container, image)
    return image


def autograde(shell, image, submission, *mounts):
    results = submission.with_name("results")
    results.mkdir()
    mounts = [*mounts, f"{submission}:/autograder/submission:ro", f"{results}:/autograder/results"]
    options = ["--rm", "--network=none", "--workdir=/autograder", *LIMITS]
    options += [f"--volume={mount}" for mount in mounts]
    began = time.monotonic()
    shell("docker", "run", *options, image, "timeout", TEN_MINUTES, "./run_autograder")
    print(f"graded in {time.monotonic() - began:.0f} s")
    return (results / "results.json").read_text()


def assert_same_marks(results, outside):
    marks = {
        test["name"].split(", ", test["name"].startswith("Step"))[-1]: test["score"]
        for test in results["tests"]
    }
    assert marks == {check["name"]: check["points"] for check in outside["checks"]}
    assert results["score"] == outside["score"]


@pytest.mark.parametrize("solution", ["reference", "wrong"])
def test_a_lone_file_gets_the_marks_that_it_gets_outside(shell, command, image, tmp_path, solution):
    source = solutions("spsc")["reference" if solution == "reference" else "cached-indices"]
    if solution == "wrong":
        relaxed = "tail.store(self.tail, labkit::sync::atomic::Ordering::Relaxed)"
        source = source.replace("tail.store(self.tail, Release)", relaxed)
    lone = tmp_path / "submission/lib.rs"
    lone.parent.mkdir()
    lone.write_text(source)
    text = autograde(shell, image, lone.parent)
    outside = shell(command, "grade", "spsc", "--from", lone, "--seed", SEED, "--json", check=False)
    results = json.loads(text)
    assert_same_marks(results, json.loads(outside.stdout))
    assert (results["score"] == 100) == (solution == "reference")
    assert ("races with step" in text) == (solution == "wrong")
    assert SEED not in text


@pytest.mark.parametrize("lab", os.environ.get("GRADESCOPE_LABS", "steal").split(","))
def test_a_slow_lab_ends_in_time(shell, command, image, tmp_path, lab):
    """Two labs' zips differ only in their settings, so one set-up serves."""
    shell(command, "gradescope", lab, "--out", tmp_path / "autograder.zip")
    settings = zipfile.ZipFile(tmp_path / "autograder.zip").extract("assignment.json", tmp_path)
    (tmp_path / "submission").mkdir()
    shell(
        command, "pack", lab, "--from", CHECKOUT / "labs", "--out", tmp_path / "submission/work.zip"
    )
    mount = f"{settings}:/autograder/source/assignment.json:ro"
    results = json.loads(autograde(shell, image, tmp_path / "submission", mount))
    assert results["score"] == 100
