"""The fusion stage."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft, Sentence
from newsloom.models.fusion import guard
from newsloom.models.fusion.guard.agreement import overlap
from newsloom.models.fusion.guard.bonds import Fault
from newsloom.models.fusion.guard.cuts import cuts_of, safe_crossings, safe_moves
from newsloom.models.fusion.layout import MOST_REPORTS, Group, Mark, Path
from newsloom.models.fusion.networks.generator import Generator, Reading
from newsloom.models.fusion.networks.search import Beam, search
from newsloom.models.fusion.networks.tagger import Tagger
from newsloom.models.fusion.repeats import agreeing, find_repeats, most_central
from newsloom.models.fusion.writing import write
from newsloom.models.runtime import Runtime
from newsloom.models.text.sentences import ends_sentence
from newsloom.models.text.words import tidy_space

# Given a whole story, the stage rewrites this many sentences: the most repeated, then the earliest.
MOST_REWRITTEN = 40
_WORDINGS = 4
_LONGEST_SENTENCE = 1_500
_FEWEST_TOKENS = 8
# A report is cited when it has this share of the output's content words.
_CITED_SUPPORT = 0.6
# The generator must keep the words that make up this share of a sentence's salience.
_SALIENCE_KEPT = 0.6


@dataclass(frozen=True)
class Fusion:
    """`sources` are the inputs that it stands for, the one that it opens with first."""

    text: str
    sources: tuple[str, ...]
    keywords: tuple[str, ...] = ()
    # Why the guard refused the generator's sentence, when `text` is an input in its place.
    refused: Fault | None = None


class Fuser:
    def __init__(self, generator: Artifact, tagger: Artifact, runtime: Runtime) -> None:
        self.language = generator.card.language
        self.beam = Beam()
        self._generator = Generator(generator, runtime)
        self._tagger = Tagger(tagger, runtime.cache)

    def fuse(self, draft: Draft, articles: Sequence[Article]) -> Draft:
        """Shorten each sentence, and merge it with the reports that agree with it."""
        sentences, language = draft.sentences, self.language
        repeats = (
            {index: [] for index in range(len(sentences))}
            if draft.reports
            else find_repeats(sentences, language)
        )
        ranked = sorted(repeats, key=lambda n: (-len(repeats[n]), sentences[n].sources[0].start, n))
        fused: dict[int, Sentence | None] = {}
        wordings = dict(draft.wordings)
        for index in ranked[:MOST_REWRITTEN]:
            sentence = sentences[index]
            reports = [
                *draft.reports.get(sentence.text, ()),
                *(sentences[n] for n in repeats[index]),
            ]
            options = self._wordings(sentence, reports, draft.salience)
            if not options:
                continue
            fused[index] = best = options[0]
            merged = [n for n in repeats[index] if sentences[n].sources[0] in best.sources]
            fused |= dict.fromkeys(merged)
            known = (*draft.wordings.get(sentence.text, ()), *(sentences[n] for n in merged))
            wordings.setdefault(best.text, tuple(dict.fromkeys((*options[1:], sentence, *known))))
        result = (fused.get(index, sentence) for index, sentence in enumerate(sentences))
        return replace(draft, sentences=tuple(filter(None, result)), wordings=wordings)

    def fuse_group(self, sentences: Sequence[str], *, guarded: bool = True) -> Fusion:
        """One sentence for one or more related ones. Of those that disagree, one side is used.

        Without the guard, which only evaluation should do, the output is the generator's own.
        """
        ranked = most_central([tidy_space(text) for text in sentences], self.language)
        usable = [text for text in ranked if self._can_read(text)]
        if not usable:
            return Fusion(ranked[0], (ranked[0],))
        members = agreeing(usable[0], usable, self.language) if guarded else usable[:MOST_REPORTS]
        group = Group(members, self.language)
        if not guarded:
            important = self._tagger.tag(group)
            found = search(self._read(group, important, []), self.beam)
            return self._fusion(group, found[0].path, important) if found else Fusion(usable[0], ())
        refused = None
        for fusion in self._fusions(group, members, ()):
            refused = guard.check(fusion.text, fusion.sources, self.language)
            if refused is None:
                return fusion
        return Fusion(members[0], (members[0],), refused=refused)

    def _wordings(
        self, sentence: Sentence, reports: Sequence[Sentence], salience: Mapping[str, float]
    ) -> list[Sentence]:
        """New wordings of the sentence that pass the guard, best first."""
        main, language = sentence.text, self.language
        if not self._can_read(main) or not ends_sentence(main):
            return []
        others = (each.text for each in reports[: 2 * MOST_REPORTS] if self._can_read(each.text))
        members = agreeing(main, filter(ends_sentence, others), language)
        group = Group(members, language)
        if len(group) < _FEWEST_TOKENS:
            return []
        # Another report's wording may not shed this one's attribution or conditions.
        owed = self._caveats(main)
        openers = [text for text in members if owed <= self._caveats(text)]
        wordings = []
        for fusion in islice(
            self._fusions(group, openers, _salient(group, main, salience)), _WORDINGS
        ):
            cited = {main, *fusion.sources}
            spans = [s for each in (sentence, *reports) if each.text in cited for s in each.sources]
            if guard.check(fusion.text, sorted(cited), language) is None:
                changed = sentence.fused or fusion.text != main
                keywords = fusion.keywords if changed else ()
                wordings.append(
                    Sentence(fusion.text, tuple(dict.fromkeys(spans)), changed, keywords)
                )
        return wordings

    def _fusions(
        self, group: Group, openers: Sequence[str], required: Collection[str]
    ) -> Iterator[Fusion]:
        """The generator's sentences, steered clear of what the guard refuses, best first.

        Each opens with the words of one of `openers`, and has every `required` stem.
        """
        allowed = safe_moves(group)
        for place, target in safe_crossings(group):
            allowed[place, target] = True
        needed = np.array([stem in required for stem in group.stems])
        passed = np.cumsum(needed)
        skips_needed = passed - needed > passed[:, None]
        for sentence, places in zip(group.sentences, group.places, strict=True):
            stems = {group.stems[place] for place in places}
            usable = sentence in openers and stems.issuperset(required)
            report = slice(places.start, places.stop + 1)
            allowed[0, report] &= ~skips_needed[places.start - 1, report] & usable
            allowed[report, report] &= ~skips_needed[report, report]
            needed[places] |= _unavoidable(allowed, places) & group.content[places] & usable
        important = self._tagger.tag(group)
        reading = self._read(group, important, needed.nonzero()[0].tolist())
        seen = set()
        for found in search(reading, self.beam, allowed):
            fusion = self._fusion(group, found.path, important)
            if fusion.text not in seen:
                seen.add(fusion.text)
                yield fusion

    def _read(self, group: Group, important: np.ndarray, required: list[int]) -> Reading:
        marks = np.where(self._generator.reads_important_words, important, int(Mark.UNTAGGED))
        marks[required] = Mark.REQUIRED
        return Reading(self._generator, group, marks)

    def _fusion(self, group: Group, path: Path, important: np.ndarray) -> Fusion:
        text = write(group, path)
        copied = [step for step in path if isinstance(step, int)]
        used = [group.sentences[group.report_of[place]] for place in copied]
        others = (sentence for sentence in group.sentences if sentence not in used)
        backing = [s for s in others if overlap(text, s, self.language) >= _CITED_SUPPORT]
        keywords = (group.word(place) for place in copied if important[place])
        return Fusion(text, tuple(dict.fromkeys(used + backing)), tuple(dict.fromkeys(keywords)))

    def _can_read(self, sentence: str) -> bool:
        return len(sentence) <= _LONGEST_SENTENCE and Group([sentence], self.language).fits

    def _caveats(self, sentence: str) -> set[Fault]:
        faults = {bond.fault for bond in cuts_of(sentence, self.language).bonds}
        return faults & {Fault.ATTRIBUTION, Fault.CONDITION}


def _salient(group: Group, sentence: str, salience: Mapping[str, float]) -> set[str]:
    """The stems that extraction chose the sentence for."""
    places = group.places[group.sentences.index(sentence)]
    worth = {group.stems[n]: salience.get(group.stems[n], 0.0) for n in places if group.content[n]}
    kept, missing = set(), _SALIENCE_KEPT * sum(worth.values())
    for stem in sorted(worth, key=worth.__getitem__, reverse=True):
        if missing > 0:
            kept.add(stem)
            missing -= worth[stem]
    return kept


def _unavoidable(allowed: np.ndarray, places: range) -> np.ndarray:
    """Which of a report's words no allowed cut leaves out."""
    moves = allowed[[0, *places], places.start : places.stop + 1]
    furthest = np.maximum.accumulate((moves * np.arange(moves.shape[1])).max(axis=1))
    return furthest[:-1] <= np.arange(len(places))
