"""The classic caches: MOESI, on a bus between the private caches and a shared one."""

from gem5.components.boards.abstract_board import AbstractBoard
from gem5.components.cachehierarchies.classic.private_l1_shared_l2_cache_hierarchy import (
    PrivateL1SharedL2CacheHierarchy,
)
from m5.params import NULL

from .catalogue import L1_WAYS, L2_WAYS, Machine


class SnoopingCaches(PrivateL1SharedL2CacheHierarchy):
    def __init__(self, machine: Machine) -> None:
        super().__init__(
            l1i_size="32KiB",
            l1i_assoc=L1_WAYS,
            l1d_size=f"{machine.l1}KiB",
            l1d_assoc=L1_WAYS,
            l2_size=f"{machine.l2}KiB",
            l2_assoc=L2_WAYS,
        )
        self._machine = machine

    def incorporate_cache(self, board: AbstractBoard) -> None:
        super().incorporate_cache(board)
        machine, bus = self._machine, self.l2bus
        for cache in (*self.l1icaches, *self.l1dcaches):
            cache.tag_latency = cache.data_latency = machine.l1_latency
        self.l2cache.tag_latency = self.l2cache.data_latency = machine.l2_latency
        # The directory machine has none, and a prefetch would count as no miss.
        for cache in (*self.l1icaches, *self.l1dcaches, self.l2cache):
            cache.prefetcher = NULL
        bus.frontend_latency = machine.hop_latency
        bus.response_latency = bus.snoop_response_latency = machine.hop_latency
        # Each filter must have room for every line of the caches above it.
        bus.snoop_filter.max_capacity = self.membus.snoop_filter.max_capacity = "256MiB"
