"""Which commas and dashes an English sentence still needs after its cuts."""

from collections.abc import Collection
from itertools import pairwise

from newsloom.models.fusion.guard.english.tree import PAUSES, SUBJECTS, Tree

# After an aside these carry on with the sentence, and need no comma of their own.
_RESUMING = frozenset(["prep", "agent", "dobj", "attr", "acomp", "npadvmod", "xcomp", "ccomp"])


def punctuate(tree: Tree, kept: Collection[int]) -> list[int]:
    """The kept tokens, with one pause wherever a phrase that is left was set off by one."""
    words = [n for n in sorted(kept) if tree.keys[n] not in PAUSES]
    present, result = set(words), words[:1]
    for left, right in pairwise(words):
        gap = range(left + 1, right)
        pauses = [n for n in gap if tree.keys[n] in PAUSES]
        untouched = len(pauses) == len(gap)
        needed = [n for n in pauses if _is_needed(tree, n, present, untouched)]
        result += [*(needed if untouched else needed[-1:]), right]
    return result


def _is_needed(tree: Tree, pause: int, kept: set[int], untouched: bool) -> bool:
    before = max((n for n in tree.words if n < pause), default=None)
    after = next((n for n in tree.words if n > pause), None)
    if before is None or after is None:
        return untouched
    ending = [n for n in (before, *tree.ancestors(before)) if tree.span(n).stop == before + 1]
    starting = [n for n in (after, *tree.ancestors(after)) if tree.span(n).start == after]
    closed = [n for n in ending if tree.is_set_off(n) and tree.roles[n] not in SUBJECTS]
    opened = [n for n in starting[-1:] if tree.heads[n] < pause]
    if closed:
        opened = [n for n in opened if tree.roles[n] not in _RESUMING]
    owners = closed + opened
    # An apposition that took its head's place is no longer set off.
    return any(n in kept and tree.heads[n] in kept for n in owners) if owners else untouched
