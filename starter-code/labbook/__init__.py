"""Runs a lab and draws its results, for the notebooks and for the book."""

from .lab import Lab
from .predictions import compare
from .run import Run
from .sweep import Sweep

__all__ = ["Lab", "Run", "Sweep", "compare"]
