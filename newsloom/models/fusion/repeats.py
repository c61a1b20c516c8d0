"""Finds the reports of one fact among sentences."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import compress
from statistics import harmonic_mean

from newsloom.domain import Sentence
from newsloom.models.fusion.guard.agreement import disagree, is_attributed, is_qualified, overlap
from newsloom.models.fusion.guard.contrasts import SAYING
from newsloom.models.fusion.guard.cuts import cuts_of
from newsloom.models.fusion.layout import MOST_REPORTS
from newsloom.models.fusion.tokens import Token, content_of, tokenize
from newsloom.models.text.words import content_stems

# The Dice coefficient of content words from which two sentences report one fact.
_SAME_FACT = 0.6
# The same, from which two are worth comparing.
_RELATED = 0.4
_FEWEST_SHARED = 3
# A report is cited when it has this share of the output's content words, or of its gist.
_CITED_SUPPORT = 0.6
_GIST_SHARE = 0.75
_NAMES_AND_NUMBERS = ("title", "upper", "mixed", "number", "nr", "ns", "nt", "m")
# A word leads back to this many earlier sentences at most, which keeps the work linear.
_REMEMBERED = 12
_LONGEST_COMPARED = 1_000


def agreeing(main: str, others: Iterable[str], language: str) -> list[str]:
    """`main`, and as many others as report its fact, and agree with it and with each other."""
    group = [main]
    for other in others:
        has_room = len(group) < MOST_REPORTS and other not in group
        related = has_room and bears_out(other, main, language)
        if related and not any(disagree(other, member, language) for member in group):
            group.append(other)
    return group


def backers(
    text: str, used: Sequence[str], reports: Iterable[str], language: str
) -> tuple[str, ...]:
    """The reports that `text` was made from, and those others that bear it out."""
    cited = list(used)
    attributed = is_attributed(text, language)
    for report in reports:
        if report in cited or not bears_out(report, used[0], language, text):
            continue
        # What a report gives as someone's word, it does not vouch for itself.
        vouches = attributed or not is_attributed(report, language)
        if vouches and not any(disagree(report, each, language) for each in cited):
            cited.append(report)
    return tuple(cited)


def bears_out(report: str, source: str, language: str, wording: str | None = None) -> bool:
    """Whether the report has most words of a wording of `source`, or the gist of every wording.

    The gist is what no cut can take away. Its names and numbers alone may fit another fact.
    """
    cuts, theirs = cuts_of(source, language), content_of(tokenize(report, language), language)
    tokens = [*compress(cuts.tokens, cuts.unavoidable)]
    gist = content_of(tokens, language)
    plain = content_of([each for each in tokens if _is_plain(each)], language)
    if plain and len(plain & theirs) <= len(plain - theirs):
        return False
    has_gist = len(gist & theirs) >= max(_FEWEST_SHARED, _GIST_SHARE * len(gist))
    return has_gist or overlap(wording or source, report, language) >= _CITED_SUPPORT


def _is_plain(token: Token) -> bool:
    return token.tag not in _NAMES_AND_NUMBERS and token.key not in SAYING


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
    alike = [each for each in sentences if each != text and _same_fact(text, each, language)]
    against = [other for other in alike if disagree(text, other, language)]
    hedged = any(is_qualified(other, language) for other in against)
    sourced = any(is_attributed(other, language) for other in alike)
    is_bolder = (hedged and not is_qualified(text, language)) or (
        sourced and not is_attributed(text, language)
    )
    return len(against), is_bolder


def _same_fact(first: str, second: str, language: str) -> bool:
    shares = overlap(first, second, language), overlap(second, first, language)
    return harmonic_mean(shares) >= _SAME_FACT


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
        if closest is not None and likeness[closest] >= _RELATED:
            repeats[closest].append(index)
            continue
        repeats[index], sizes[index] = [], len(stems)
        for stem in stems:
            holders[stem].append(index)
    return repeats
