"""Asks this gem5 what was built into it."""

from _m5 import core
from gem5 import runtime

from .catalogue import Machine

VERSION: str = core.gem5Version


def protocols() -> set[str]:
    # Until 24.1, a binary holds just one.
    if hasattr(runtime, "get_supported_protocols"):
        return {protocol.name for protocol in runtime.get_supported_protocols()}
    from m5.defines import buildEnv

    return {str(buildEnv.get("PROTOCOL", "none")).upper()}


def what_is_missing(machine: Machine, *, traced: bool = False) -> str | None:
    """Why this gem5 cannot be that machine, and what can."""
    isas = sorted(isa.name for isa in runtime.get_supported_isas())
    if "X86" not in isas:
        return f"this gem5 simulates only {', '.join(isas)}. Use one that was built for X86 or ALL"
    if machine.has_directory and "MESI_TWO_LEVEL" not in protocols():
        return (
            f"`{machine.name}` needs Ruby's MESI_Two_Level protocol, and this gem5 has"
            f" {', '.join(sorted(protocols()))}. Add `--machine snooping`, or use another gem5"
        )
    if traced and not machine.has_directory:
        return "only Ruby writes a protocol trace. Use `--machine directory`"
    if traced and not core.TRACING_ON:
        return "this is gem5.fast, which cannot trace. Use gem5.opt"
    return None
