"""Where a sentence may pass from one report to another.

Both must first reduce, by allowed cuts, to one and the same whole sentence. All that either adds
to it is then optional detail of the same fact, under the same negations, hedges and sources:

    A ferry [carrying 212 people] ran aground [on Tuesday]
    A [Norwegian] ferry           ran aground [after its steering failed]
"""

from collections.abc import Iterator, Sequence

import numpy as np

from newsloom.models.fusion.guard.cuts import cuts_of
from newsloom.models.fusion.layout import Group


def joins(group: Group, said: Sequence[int], other: int) -> Iterator[tuple[int, int]]:
    """Each place of `said`, which lie in one report, and the place of `other` that may follow."""
    ours, theirs = group.places[group.report_of[said[0]]], group.places[other]
    first = cuts_of(group.sentences[group.report_of[said[0]]], group.language)
    keys = np.array([token.key for token in group.reports[other]])
    core = (t.key for t, stays in zip(first.tokens, first.unavoidable, strict=True) if stays)
    if not set(keys.tolist()).issuperset(core):
        return
    second = cuts_of(group.sentences[other], group.language)
    # [i, j]: both reduce to the same words, which end just before our i and their j.
    same = np.zeros((len(ours) + 1, len(theirs) + 1), bool)
    same[0, 0] = True
    for place in said:
        word = place - ours.start
        reached = first.table[:, word] @ same @ second.table[:, :-1]
        same[word + 1, 1:] = reached & (keys == group.tokens[place].key)
    whole = same & first.table[:, -1:] & second.table[:, -1]
    for stop, resume in np.argwhere(whole[:, :-1]).tolist():
        last, rest = ours[stop - 1], theirs[resume:]
        known = {group.stems[n] for n in said if n <= last} - {
            group.stems[n] for n in theirs[:resume]
        }
        repeats = any(group.content[n] and group.stems[n] in known for n in rest)
        if group.tokens[last].is_word and not repeats:
            yield last, rest.start
