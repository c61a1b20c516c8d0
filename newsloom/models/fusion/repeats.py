"""Finds the reports of one fact among sentences."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence

from newsloom.domain import Sentence
from newsloom.models.fusion.guard.agreement import disagree, is_attributed, is_qualified, overlap
from newsloom.models.fusion.layout import MOST_REPORTS
from newsloom.models.text.words import content_stems

# The Dice coefficient of content words from which two sentences report one fact.
_SAME_FACT = 0.6
_FEWEST_SHARED = 3
# A report is cited when it has this share of the output's content words.
_CITED_SUPPORT = 0.6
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


def backers(
    text: str, used: Sequence[str], reports: Iterable[str], language: str
) -> tuple[str, ...]:
    """The reports that `text` was made from, and those others that bear it out."""
    cited = list(used)
    attributed = is_attributed(text, language)
    for report in reports:
        if report in cited or overlap(text, report, language) < _CITED_SUPPORT:
            continue
        # What a report gives as someone's word, it does not vouch for itself.
        vouches = attributed or not is_attributed(report, language)
        if vouches and not any(disagree(report, each, language) for each in cited):
            cited.append(report)
    return tuple(cited)


def most_central(sentences: Sequence[str], language: str) -> list[str]:
    """First the sentence that the others bear out best, a cautious one before a bold one."""

    def rank(text: str) -> tuple[tuple[int, bool], float, int, str]:
        support = sum(overlap(text, other, language) for other in sentences if other != text)
        return _risk(text, sentences, language), -support, len(text), text

    return sorted(set(sentences), key=rank)


def safest(sentences: Sequence[str], language: str) -> list[str]:
    """Those of the sentences that are least at odds with the rest."""
    risks = [_risk(text, sentences, language) for text in sentences]
    return [text for text, risk in zip(sentences, risks, strict=True) if risk == min(risks)]


def _risk(text: str, sentences: Sequence[str], language: str) -> tuple[int, bool]:
    """How many reports of the same fact contradict it, and whether any is more cautious."""
    alike = [
        other
        for other in sentences
        if other != text and overlap(text, other, language) >= _SAME_FACT
    ]
    against = [other for other in alike if disagree(text, other, language)]
    hedged = any(is_qualified(other, language) for other in against)
    sourced = any(is_attributed(other, language) for other in alike)
    is_bolder = (hedged and not is_qualified(text, language)) or (
        sourced and not is_attributed(text, language)
    )
    return len(against), is_bolder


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
