"""These tests need Docker, and take minutes: `make test-gradescope` and `make test-slurm`."""

import subprocess
import sys
import uuid
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
from samples import CHECKOUT


def run(*command, check=True):
    ran = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, check=False
    )
    assert not check or ran.returncode == 0, f"{command}\n{ran.stdout}\n{ran.stderr}"
    return ran


@pytest.fixture(scope="session")
def shell():
    return run


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """A copy, which a build in the checkout cannot replace while a test runs."""
    copy = tmp_path_factory.mktemp("bin") / "corelab"
    run("cp", CHECKOUT / "target/debug/corelab", copy)
    return copy


@pytest.fixture(scope="module")
def unique():
    """Gives names for containers, networks and images, and removes what has them afterwards."""
    prefix, names = f"corelab-test-{uuid.uuid4().hex[:8]}", []

    def name(what):
        names.append(f"{prefix}-{what}")
        return names[-1]

    yield name
    for remove in (["rm", "--force"], ["network", "rm"], ["image", "rm"]):
        for each in names:
            run("docker", *remove, each, check=False)
