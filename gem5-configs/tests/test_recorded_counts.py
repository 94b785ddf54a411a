"""No gem5 runs here. These read statistics that gem5 24.0.0.1 wrote; see recorded/README.md."""

import gzip
import json
from dataclasses import asdict
from pathlib import Path

import pytest

from machines import counts
from machines.catalogue import Machine

RECORDED = Path(__file__).with_name("recorded")


def statistics(name):
    return gzip.decompress((RECORDED / f"{name}.txt.gz").read_bytes()).decode()


@pytest.mark.parametrize("name", ["directory", "snooping"])
def test_a_recorded_baton_costs_what_the_protocol_says(name):
    outcome = json.loads((RECORDED / f"{name}.json").read_bytes())
    counted = counts.read(statistics(name), Machine(name))
    assert asdict(counted) == outcome["counts"]
    # Each hand-over is a read that the last writer answers, and a write that takes its copy.
    [hand_overs] = outcome["regions"]
    assert counted.transfers / hand_overs == pytest.approx(1, abs=0.1)
    assert counted.invalidations / hand_overs == pytest.approx(1, abs=0.1)
    assert counted.misses / hand_overs == pytest.approx(2, abs=0.2)


def test_only_the_first_recorded_dump_counts():
    once = statistics("directory")
    assert counts.read(once + once, Machine()) == counts.read(once, Machine())


@pytest.mark.parametrize(("name", "other"), [("directory", "snooping"), ("snooping", "directory")])
def test_another_machines_recorded_statistics_are_refused(name, other):
    with pytest.raises(ValueError, match="have no"):
        counts.read(statistics(name), Machine(other))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"line": 48}, "--line is 48, and must be a power of two"),
        ({"hop_latency": 0}, "--hop-latency is 0"),
        ({"name": "ring"}, "There are directory, snooping"),
    ],
)
def test_a_machine_that_cannot_be_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        Machine(**options)
