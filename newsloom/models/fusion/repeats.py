"""Finds the reports of one fact among sentences."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence

from newsloom.domain import Sentence
from newsloom.models.fusion.guard.agreement import disagree, is_qualified, overlap
from newsloom.models.fusion.layout import MOST_REPORTS
from newsloom.models.text.words import content_stems

# The Dice coefficient of content words from which two sentences report one fact.
_SAME_FACT = 0.6
_FEWEST_SHARED = 3
# A word leads back to this many earlier sentences at most, which keeps the work linear.
_REMEMBERED = 12
_LONGEST_COMPARED = 1_000


def agreeing(main: str, others: Iterable[str], language: str) -> list[str]:
    """`main`, and as many of the others as agree with it and with each other."""
    group = [main]
    for other in others:
        if len(group) < MOST_REPORTS and other not in group:
            if not any(disagree(other, member, language) for member in group):
                group.append(other)
    return group


def most_central(sentences: Sequence[str], language: str) -> list[str]:
    """First the sentence that the others bear out best, a cautious one before a bold one."""

    def rank(text: str) -> tuple[int, bool, float, int, str]:
        others = [other for other in sentences if other != text]
        conflicts = sum(disagree(text, other, language) for other in others)
        support = sum(overlap(text, other, language) for other in others)
        return (
            conflicts,
            bool(conflicts) and not is_qualified(text, language),
            -support,
            len(text),
            text,
        )

    return sorted(set(sentences), key=rank)


def find_repeats(sentences: Sequence[Sentence], language: str) -> dict[int, list[int]]:
    """For each sentence that repeats no earlier one, the later ones in other articles that do."""
    repeats: dict[int, list[int]] = {}
    sizes: dict[int, int] = {}
    holders: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for index, sentence in enumerate(sentences):
        short = len(sentence.text) <= _LONGEST_COMPARED
        stems = dict.fromkeys(content_stems(sentence.text, language) if short else ())
        shared = Counter(earlier for stem in stems for earlier in holders[stem])
        likeness = {
            earlier: 2 * count / (len(stems) + sizes[earlier])
            for earlier, count in shared.items()
            if count >= _FEWEST_SHARED
            and sentences[earlier].sources[0].document != sentence.sources[0].document
        }
        closest = max(likeness, key=likeness.__getitem__, default=None)
        if closest is not None and likeness[closest] >= _SAME_FACT:
            repeats[closest].append(index)
            continue
        repeats[index], sizes[index] = [], len(stems)
        for stem in stems:
            holders[stem].append(index)
    return repeats
