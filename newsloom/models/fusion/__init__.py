"""Sentence fusion: shorter sentences, in their sources' own words, that say nothing new."""

from newsloom.models.fusion.fuser import Fuser, Fusion
from newsloom.models.fusion.records import FUSE_METHODS, fuse_record

__all__ = ["FUSE_METHODS", "Fuser", "Fusion", "fuse_record"]
