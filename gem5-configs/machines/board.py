"""Puts a machine together from gem5's standard library."""

from gem5.components.boards.simple_board import SimpleBoard
from gem5.components.memory.simple import SingleChannelSimpleMemory
from gem5.components.processors.cpu_types import CPUTypes
from gem5.components.processors.simple_processor import SimpleProcessor
from gem5.isas import ISA

from .catalogue import CLOCK, TICKS_A_CYCLE, Machine


def build(machine: Machine) -> SimpleBoard:
    kind = CPUTypes.O3 if machine.is_out_of_order else CPUTypes.TIMING
    processor = SimpleProcessor(cpu_type=kind, num_cores=machine.cores, isa=ISA.X86)
    if machine.is_out_of_order:
        for core in processor.get_cores():
            core.get_simobject().fetchBufferSize = min(machine.line, 64)
    # With one latency for every address, a count does not depend on where a page happens to fall.
    memory = SingleChannelSimpleMemory(
        latency=f"{machine.memory_latency * TICKS_A_CYCLE}ps",
        latency_var="0ns",
        bandwidth="64GiB/s",
        size="1GiB",
    )
    board = SimpleBoard(
        clk_freq=CLOCK, processor=processor, memory=memory, cache_hierarchy=_caches(machine)
    )
    board.cache_line_size = machine.line
    if machine.is_out_of_order:
        # Tells labkit to wait by the clock, since such a core does not survive being stopped.
        board.init_param = 1_000 // TICKS_A_CYCLE
    return board


def _caches(machine: Machine) -> object:
    # A gem5 without that protocol cannot even import its classes.
    if machine.has_directory:
        from .directory import DirectoryCaches

        return DirectoryCaches(machine)
    from .snooping import SnoopingCaches

    return SnoopingCaches(machine)
