"""Sentence fusion: shorter sentences, in their sources' own words, that say nothing new."""

from newsloom.models.fusion.fuser import Fuser
from newsloom.models.fusion.records import FUSE_METHODS, fuse_record
from newsloom.models.fusion.wordings import Fusion

__all__ = ["FUSE_METHODS", "Fuser", "Fusion", "fuse_record"]
