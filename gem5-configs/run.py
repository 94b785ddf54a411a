"""Runs a static x86-64 Linux program on one of the course's machines, and writes outcome.json.

gem5 gem5-configs/run.py --machine snooping --cores 5 PROGRAM [ARGUMENT]...
"""

import argparse
import atexit
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import m5
from gem5.resources.resource import BinaryResource
from gem5.simulate.exit_event import ExitEvent
from gem5.simulate.simulator import Simulator

from machines import board, catalogue, counts, support

Outcome = dict[str, object]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    catalogue.add_options(parser)
    parser.add_argument("--list", action="store_true", help="say which machines this gem5 can be")
    parser.add_argument(
        "--trace", action="store_true", help="write the protocol's steps to trace.txt"
    )
    parser.add_argument(
        "--most-cycles", type=int, default=10**12, metavar="N", help="give up after so many"
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help="a program and its arguments")
    options = parser.parse_args()
    if options.list:
        for name, text in catalogue.NAMES.items():
            print(f"{name:13} {support.what_is_missing(catalogue.Machine(name)) or text}")
        return
    if not options.command:
        parser.error("name a program to run")
    outcome = {"gem5": support.VERSION, **attempt(options)}
    text = json.dumps(outcome, indent=1)
    output("outcome.json").write_text(text + "\n", encoding="utf-8")
    print(text)
    sys.exit(0 if outcome["end"] == "finished" else 1)


def attempt(options: argparse.Namespace) -> Outcome:
    try:
        machine = catalogue.from_options(options)
    except ValueError as error:
        return {"end": "refused", "message": str(error)}
    if missing := support.what_is_missing(machine, traced=options.trace):
        return {"end": "refused", "message": missing}
    if not Path(options.command[0]).is_file():
        return {"end": "refused", "message": f"there is no program at {options.command[0]}"}
    return {"machine": asdict(machine), **simulate(machine, options)}


def simulate(machine: catalogue.Machine, options: argparse.Namespace) -> Outcome:
    """Counts the region between the program's work marks, or else the whole run."""
    program, *arguments = options.command
    system = board.build(machine)
    system.set_se_binary_workload(
        BinaryResource(program),
        arguments=arguments,
        stdout_file=Path("stdout.txt"),
        stderr_file=Path("stderr.txt"),
    )
    regions: list[int] = []

    def trace(*, on: bool) -> None:
        if options.trace:
            flag = m5.debug.flags["ProtocolTrace"]
            (flag.enable if on else flag.disable)()

    def begin() -> Iterator[bool]:
        while True:
            m5.stats.reset()
            trace(on=True)
            yield False

    def end() -> Iterator[bool]:
        while True:
            trace(on=False)
            m5.stats.dump()
            regions.append(simulator.get_last_exit_event_code())
            yield False

    if options.trace:
        m5.trace.output("trace.txt")
    simulator = Simulator(
        board=system,
        on_exit_event={ExitEvent.WORKBEGIN: begin(), ExitEvent.WORKEND: end()},
        max_ticks=options.most_cycles * catalogue.TICKS_A_CYCLE,
    )
    simulator.run()
    # Another dump would be of no use, and with many cores one takes seconds.
    atexit.unregister(m5.stats.dump)
    cause = ExitEvent.translate_exit_status(simulator.get_last_exit_event_cause())
    if cause == ExitEvent.MAX_TICK:
        return {"end": "unfinished", "message": f"{options.most_cycles:,} cycles"}
    if cause != ExitEvent.EXIT or simulator.get_last_exit_event_code() != 0:
        return {"end": "failed", "message": simulator.get_last_exit_event_cause()}
    if not regions:
        m5.stats.dump()
    counted = counts.read(output("stats.txt").read_text(encoding="utf-8"), machine)
    return {"end": "finished", "regions": regions, "counts": asdict(counted)}


def output(name: str) -> Path:
    return Path(m5.options.outdir) / name


if __name__ == "__m5_main__":
    main()
