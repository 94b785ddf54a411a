"""Reads the few counts that the course uses out of gem5's thousands."""

import re
from dataclasses import dataclass

from .catalogue import TICKS_A_CYCLE, Machine

END = "End Simulation Statistics"


@dataclass(frozen=True)
class Counts:
    cycles: int
    instructions: int
    # Accesses that a core's data cache could not serve alone, a write to a shared line among them.
    misses: int
    # Copies that a core's cache lost to another's write.
    invalidations: int
    # Lines that went from one core's cache to another's.
    transfers: int


def read(statistics: str, machine: Machine) -> Counts:
    """From the first dump in the text of a `stats.txt`."""
    dump = statistics.partition(END)[0]

    def total(name: str, *, needed: bool = False) -> int:
        values = re.findall(rf"^(?:\S*\.)?(?:{name}) +(\d+)\s", dump, re.MULTILINE)
        # gem5 leaves out many counts that are zero, so only some can be insisted on.
        if needed and not values:
            raise ValueError(f"gem5's statistics have no `{name}`")
        return sum(map(int, values))

    if machine.has_directory:
        misses = total(r"L1Dcache\.m_demand_misses", needed=True)
        invalidations = total(r"\w*L1Cache_Controller\.(?:Inv|Fwd_GETX)::total")
        transfers = total(r"\w*L1Cache_Controller\.Fwd_GET[SX]::total")
    else:
        # A cache's own count of misses leaves out locked instructions, so the bus is asked.
        asked = total(r"l2bus\.transDist::Read(?:Shared|Ex)Req")
        misses = asked + total(r"l2bus\.transDist::UpgradeReq")
        # A cache samples each line that it gives up, for whichever reason.
        lost = total(r"l1dcaches\d*\.tags\.sampledRefs", needed=True)
        invalidations = lost - total(r"l1dcaches\d*\.replacements")
        # The shared cache hears only of the requests that no private one has answered.
        transfers = asked - total(r"l2cache\.Read(?:Shared|Ex)Req\.accesses::total")
    return Counts(
        cycles=total("simTicks", needed=True) // TICKS_A_CYCLE,
        instructions=total(r"commitStats0\.numInsts", needed=True),
        misses=misses,
        invalidations=invalidations,
        transfers=transfers,
    )
