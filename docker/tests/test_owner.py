"""Who owns the mounted folder's files, on a Linux host."""

import pytest

from containers import LEARNER, as_root, docker, output, run, started


def mounts(folder):
    return [f"--volume={folder}/labs:/labs", f"--volume={folder}/sample:/etc/corelab/owner:ro"]


@pytest.mark.parametrize(
    ("before", "owner"),
    [
        ("mkdir labs; chown 4321:100 labs", "4321:100"),
        # Docker makes the folder, as root.
        ("chown 4321:4322 sample", "4321:4322"),
        ("", "1000:1000"),
    ],
)
def test_the_workspace_belongs_to_the_hosts_user(folder, before, owner):
    as_root(folder, f"touch sample; {before}")
    with started(*mounts(folder), LEARNER) as container:
        assert container.link("Notebooks").startswith("http://127.0.0.1:8401/")
        # As `docker compose exec` does, this starts as root.
        output(docker("exec", container.name, "corelab", "hint", "spsc", "--step=1"))
        users = output(container.shell("ps -o uid= -C corelab,jupyter-lab"))
        assert users.split() == [owner.split(":")[0]] * 2
    owners = as_root(folder, "test -e labs/spsc/src/lib.rs; find labs -printf '%U:%G\\n' | sort -u")
    assert owners.split() == [owner]


def test_a_second_start_leaves_the_work_alone(folder):
    as_root(folder, "touch sample")
    with started(*mounts(folder), LEARNER) as container:
        container.link("Book")
        container.write("spsc/src/lib.rs", "mine")
    with started(*mounts(folder), LEARNER) as container:
        container.link("Book")
        assert output(container.shell("cat spsc/src/lib.rs")) == "mine"


def test_roots_files_are_not_given_away(folder):
    as_root(folder, "touch sample; mkdir labs; touch labs/kept")
    done = run("--user=root", *mounts(folder), LEARNER)
    assert done.returncode == 2 and "cannot write" in done.stderr
    assert as_root(folder, "stat --format %u labs labs/kept").split() == ["0", "0"]


def test_it_is_not_root_unless_asked_and_takes_any_other_user(folder):
    assert output(run(LEARNER, "id", "--user")).strip() == "1000"
    as_root(folder, "touch sample; mkdir labs; chown 4321:4321 labs")
    with started("--user=4321:4321", *mounts(folder), LEARNER) as container:
        assert container.link("Notebooks").startswith("http://")
        assert container.grade("spsc --quick")["score"] == 0
