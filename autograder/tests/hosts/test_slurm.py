"""A batch on real Slurm: a controller and two nodes in containers, which share one folder."""

import os
import re
import shutil
import time
from pathlib import Path

import pytest
from samples import write_class

BASE = os.environ.get("SLURM_BASE", "debian:bookworm-slim")
LEARNERS = 12
PATIENCE = 900


class Cluster:
    """The tools and the cache are mounted under the paths that they have here, as on a real one."""

    def __init__(self, shell, unique, command, shared):
        self.shell, self.names = shell, {}
        image, network = unique("image"), unique("network")
        context = Path(__file__).with_name("slurm")
        shell("docker", "build", f"--build-arg=BASE={BASE}", "--tag", image, context)
        shell("docker", "network", "create", "--internal", network)
        tools = Path(shutil.which("rustc")).parents[1]
        cache = os.environ.get("CORELAB_CACHE", tools.parent)
        mounts = [f"{shared}:/shared", f"{command}:/usr/local/bin/corelab:ro"]
        mounts += [f"{folder}:{folder}:ro" for folder in {tools, Path(cache)}]
        options = ["--detach", "--init", f"--network={network}", f"--env=CORELAB_CACHE={cache}"]
        options += [f"--env=PATH={tools}/bin:/usr/local/bin:/usr/sbin:/usr/bin:/bin"]
        options += [f"--volume={mount}" for mount in mounts]
        for host, daemon in [("controller", "slurmctld"), ("node1", "slurmd"), ("node2", "slurmd")]:
            self.names[host] = unique(host)
            named = [f"--name={self.names[host]}", f"--hostname={host}", f"--network-alias={host}"]
            # The cache may lie under root's home, which the teacher must be able to cross.
            start = f"chmod a+x /root && runuser -u munge munged && sleep 3 && exec {daemon} -D"
            shell("docker", "run", *options, *named, image, "sh", "-c", start)
        wait_until(lambda: self.run("sinfo", "-h", "-o", "%t %D", check=False).strip() == "idle 2")

    def run(self, *command, check=True):
        as_teacher = ["--user=teacher", "--workdir=/shared", self.names["controller"]]
        return self.shell("docker", "exec", *as_teacher, *command, check=check).stdout


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(1)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    folder.chmod(0o777)
    return folder


@pytest.fixture(scope="module")
def cluster(shell, unique, command, shared):
    # The nodes cannot write to the cache.
    shell(command, "doctor")
    return Cluster(shell, unique, command, shared)


def test_a_batch_that_loses_a_node_gives_the_local_gradebook(shell, command, cluster, shared):
    write_class(shared / "class", "spinlock", LEARNERS)
    batch = ["batch", "class", "--lab=spinlock", "--out=on slurm", "--slurm=2", "--jobs=1"]
    print(cluster.run("corelab", *batch))
    logs = shared / "on slurm/slurm"

    def log_of(node):
        task = cluster.run("squeue", "-h", "-t", "running", "-w", node, "-o", "%F_%K").strip()
        log = logs / f"share-{task}.log"
        return log.read_text() if log.exists() else ""

    wait_until(lambda: "[1/" in log_of("node1") and "[1/" in log_of("node2"))
    shell("docker", "kill", cluster.names["node2"])
    wait_until(lambda: not cluster.run("squeue", "-h").strip())

    said = {log.name: log.read_text() for log in sorted(logs.glob("*.log"))}
    print(*(f"{name}\n{text}" for name, text in said.items()), sep="\n")
    assert "down" in cluster.run("sinfo", "-h", "-n", "node2", "-o", "%t")
    graded = re.findall(r"\] (learner-\d+): \d", "".join(said.values()))
    assert len(graded) == len(set(graded)) == LEARNERS
    # The killed task began a second time, on what it had left.
    assert "".join(said.values()).count("Grading ") == 3

    shell(command, "batch", shared / "class", "--lab=spinlock", "--out", shared / "local")
    local = (shared / "local/gradebook.csv").read_text()
    assert (shared / "on slurm/gradebook.csv").read_text() == local
    assert len({line.split(",")[2] for line in local.splitlines()[1:]}) > 3


@pytest.mark.parametrize(("flags", "sharing"), [([], "OK"), (["--speed"], "NO")])
def test_only_marks_by_the_clock_ask_for_whole_nodes(
    shell, command, cluster, shared, flags, sharing
):
    shell(command, "bench", "spsc", "--reference", "--seconds=1")
    write_class(shared / sharing, "spsc", 2)
    batch = [
        "batch",
        sharing,
        "--lab=spsc",
        f"--out={sharing}-out",
        *flags,
        "--slurm=2",
        "--jobs=1",
    ]
    cluster.run("corelab", *batch, "--", "--hold")
    held = cluster.run("squeue", "-h", "-t", "pending", "-o", "%h").split()
    cluster.run("scancel", "--user=teacher")
    assert held == [sharing, sharing]
