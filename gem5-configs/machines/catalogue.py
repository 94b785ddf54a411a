"""The named machines, and the options that change one."""

import argparse
from dataclasses import dataclass, field, fields
from typing import Any

CLOCK = "2GHz"
TICKS_A_CYCLE = 500
L1_WAYS = 8
L2_WAYS = 16
L2_BANKS = 4
MOST_CORES = 64

NAMES = {
    "directory": "in-order cores, and MESI with a directory (Ruby)",
    "snooping": "in-order cores, and MOESI on a snooping bus (classic)",
    "directory-o3": "out-of-order cores, and MESI with a directory (Ruby)",
    "snooping-o3": "out-of-order cores, and MOESI on a snooping bus (classic)",
}


def _option(default: int, least: int, most: int, text: str, *, doubles: bool = False) -> Any:
    rules = {"least": least, "most": most, "text": text, "doubles": doubles}
    return field(default=default, metadata=rules)


@dataclass(frozen=True)
class Machine:
    name: str = "directory"
    cores: int = _option(4, 1, MOST_CORES, "each thread needs one, the first thread too")
    line: int = _option(64, 16, 256, "bytes in a cache line", doubles=True)
    l1: int = _option(32, 4, 1_024, "KiB in each core's data cache", doubles=True)
    l2: int = _option(2_048, 128, 65_536, "KiB in the shared cache", doubles=True)
    l1_latency: int = _option(1, 1, 100, "cycles for a hit in a core's cache")
    l2_latency: int = _option(12, 1, 1_000, "cycles inside the shared cache")
    hop_latency: int = _option(20, 1, 1_000, "cycles for a message between two caches")
    memory_latency: int = _option(120, 1, 10_000, "cycles inside main memory")

    def __post_init__(self) -> None:
        if self.name not in NAMES:
            raise ValueError(f"there is no machine `{self.name}`. There are {', '.join(NAMES)}")
        for option in fields(self)[1:]:
            value, rules = getattr(self, option.name), option.metadata
            kind = "a power of two" if rules["doubles"] else "a number"
            is_uneven = rules["doubles"] and value.bit_count() != 1
            if is_uneven or not rules["least"] <= value <= rules["most"]:
                raise ValueError(
                    f"{_flag(option.name)} is {value}, and must be {kind}"
                    f" from {rules['least']} to {rules['most']}"
                )

    @property
    def has_directory(self) -> bool:
        return self.name.startswith("directory")

    @property
    def is_out_of_order(self) -> bool:
        return self.name.endswith("-o3")


def add_options(parser: argparse.ArgumentParser) -> None:
    kinds = "; ".join(f"{name}: {text}" for name, text in NAMES.items())
    parser.add_argument("--machine", dest="name", default=Machine.name, help=kinds)
    for option in fields(Machine)[1:]:
        text = f"{option.metadata['text']} [default: {option.default}]"
        parser.add_argument(
            _flag(option.name), type=int, default=option.default, metavar="N", help=text
        )


def from_options(options: argparse.Namespace) -> Machine:
    return Machine(**{option.name: getattr(options, option.name) for option in fields(Machine)})


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
