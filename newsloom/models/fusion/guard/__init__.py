"""The check on every output of fusion, and the cuts that it allows."""

from newsloom.models.fusion.guard.bonds import Fault
from newsloom.models.fusion.guard.checking import check

__all__ = ["Fault", "check"]
