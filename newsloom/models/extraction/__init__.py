"""Choosing the sentences of a summary."""

from newsloom.models.extraction.extractor import Extractor
from newsloom.models.extraction.fitting import fit

__all__ = ["Extractor", "fit"]
