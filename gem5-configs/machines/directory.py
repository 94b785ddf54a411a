"""Ruby's MESI: private caches, and a shared one that lists who has each line."""

from gem5.components.boards.abstract_board import AbstractBoard
from gem5.components.cachehierarchies.ruby.mesi_two_level_cache_hierarchy import (
    MESITwoLevelCacheHierarchy,
)
from m5.objects import SimpleMemory

from .catalogue import L1_WAYS, L2_BANKS, L2_WAYS, Machine


class DirectoryCaches(MESITwoLevelCacheHierarchy):
    def __init__(self, machine: Machine) -> None:
        super().__init__(
            l1i_size="32KiB",
            l1i_assoc=L1_WAYS,
            l1d_size=f"{machine.l1}KiB",
            l1d_assoc=L1_WAYS,
            l2_size=f"{machine.l2 // L2_BANKS}KiB",
            l2_assoc=L2_WAYS,
            num_l2_banks=L2_BANKS,
        )
        self._machine = machine

    def incorporate_cache(self, board: AbstractBoard) -> None:
        super().incorporate_cache(board)
        machine, ruby = self._machine, self.ruby_system
        ruby.block_size_bytes = machine.line
        for cache in ruby.l1_controllers:
            cache.mandatory_queue_latency = machine.l1_latency
        for bank in ruby.l2_controllers:
            bank.l2_response_latency = machine.l2_latency
            bank.to_l1_latency = machine.l2_latency
        for link in ruby.network.int_links:
            link.latency = machine.hop_latency
        # An emulated system call cannot read a line that is between two caches, and gem5 stops.
        # With the data also kept here it can, and the protocol still decides the timing.
        ruby.access_backing_store = True
        ruby.phys_mem = SimpleMemory(range=board.mem_ranges[0], in_addr_map=False)
