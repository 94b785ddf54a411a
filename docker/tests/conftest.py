"""Run these with `make test-docker`, which builds the images."""

import os

import pytest

from containers import LEARNER, as_root, started


@pytest.fixture
def folder(tmp_path):
    """One in which containers may leave anybody's files."""
    tmp_path.chmod(0o755)
    yield tmp_path
    as_root(tmp_path, f"chown -R {os.getuid()}:{os.getgid()} .")


@pytest.fixture(scope="module")
def lab():
    """The learner's image, serving a new workspace."""
    with started("--volume=/labs", LEARNER) as container:
        container.link("Notebooks")
        yield container
