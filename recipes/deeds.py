"""Finds the directions of the encoder's vectors that say what happened, whoever it happened to."""

import random

import numpy as np
from scipy.linalg import eigh

from newsloom.models.grouping.judge import EventJudge
from newsloom.models.grouping.pool import averaging
from recipes.scenes import read_events

_AXES = 64
_ACTORS = 2
# There are few events for so many dimensions, so the spread within them is not taken at its word.
_SHRINKAGE = 1.5


def fit_deed_axes(language: str, judge: EventJudge, chance: random.Random) -> np.ndarray:
    """A linear discriminant of the written events, each of which is told of several actors."""
    told = [
        [report for other in chance.sample(kind, _ACTORS) for report in event.told_of(other.actor)]
        for kind in read_events(language).values()
        for event in kind
    ]
    profiles = judge.read([report for reports in told for report in reports])
    meanings = np.array([each.meaning for each in profiles], np.float32)
    events = np.repeat(np.arange(len(told)), [len(reports) for reports in told])
    within = np.cov((meanings - (averaging(events) @ meanings)[events]).T)
    within += _SHRINKAGE * within.diagonal().mean() * np.eye(len(within))
    worths, axes = eigh(np.cov(meanings.T), within)
    return (axes * worths)[:, -_AXES:].astype(np.float32)
