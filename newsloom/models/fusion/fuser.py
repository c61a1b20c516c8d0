"""The fusion stage."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft, Sentence
from newsloom.models.fusion.guard import Fault, check
from newsloom.models.fusion.guard.agreement import disagree
from newsloom.models.fusion.guard.cuts import cuts_of, mend, safe_moves
from newsloom.models.fusion.guard.joins import joins
from newsloom.models.fusion.ladder import Ladder
from newsloom.models.fusion.layout import MOST_REPORTS, MOST_TOKENS, Group, Mark, Path
from newsloom.models.fusion.networks.generator import Generator, Reading
from newsloom.models.fusion.networks.search import Beam, search
from newsloom.models.fusion.networks.tagger import Tagger
from newsloom.models.fusion.repeats import agreeing, backers, find_repeats, most_central, safest
from newsloom.models.fusion.tokens import tokenize
from newsloom.models.fusion.writing import write
from newsloom.models.runtime import Runtime
from newsloom.models.text.sentences import ends_sentence
from newsloom.models.text.words import tidy_space

# Given a whole story, the stage rewrites this many sentences: the most repeated, then the earliest.
MOST_REWRITTEN = 40
_WORDINGS = 4
_LONGEST_SENTENCE = 1_500
_MOST_COMPARED = 8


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
        sentences = draft.sentences
        # Extraction, if it has run, has left no repeats, and has set aside their reports.
        repeats = (
            {index: [] for index in range(len(sentences))}
            if draft.salience
            else find_repeats(sentences, self.language)
        )
        ranked = sorted(repeats, key=lambda n: (-len(repeats[n]), sentences[n].sources[0].start, n))
        chosen = list(
            islice((n for n in ranked if self._can_rewrite(sentences[n])), MOST_REWRITTEN)
        )
        alone = {index: Group([sentences[index].text], self.language) for index in chosen}
        ladder = Ladder(list(alone.values()), draft.salience) if draft.salience else None

        fused: dict[int, Sentence | None] = {}
        wordings = dict(draft.wordings)
        for index in chosen:
            sentence, repeated = sentences[index], repeats[index]
            reports = [*draft.reports.get(sentence.text, ()), *(sentences[n] for n in repeated)]
            others = islice(filter(self._can_rewrite, reports), _MOST_COMPARED)
            members = agreeing(sentence.text, (each.text for each in others), self.language)
            group = Group(members, self.language)
            if ladder:
                fusions = self._climb(group, alone[index], ladder)
            else:
                fusions = [*islice(self._generate(group, [sentence.text]), _WORDINGS)]
                # Extraction is still to come, and may prefer the whole sentence.
                fusions.append(self._whole(group, sentence.text))
            sound = [each for each in fusions if not check(each.text, each.sources, self.language)]
            best, *rest = [_cited(each, sentence, reports) for each in sound] or [sentence]
            cited = set(best.sources)
            merged = [n for n in repeated if sentences[n].sources[0] in cited]
            fused |= dict.fromkeys(merged) | {index: best}
            # A merged report may have detail of its own, which extraction can still choose.
            rest += [sentences[n] for n in merged if sentences[n].text in members[1:]][
                :MOST_REPORTS
            ]
            wordings.setdefault(best.text, tuple(dict.fromkeys(rest)))
        result = (fused.get(index, sentence) for index, sentence in enumerate(sentences))
        return replace(draft, sentences=tuple(filter(None, result)), wordings=wordings)

    def fuse_group(self, sentences: Sequence[str], *, guarded: bool = True) -> Fusion:
        """One sentence for one or more related ones. Of those that disagree, one side is used.

        Without the guard, which only evaluation should do, the output is the generator's own.
        """
        ranked = most_central([tidy_space(text) for text in sentences], self.language)
        usable = [text for text in ranked if self._can_read(text)][:MOST_REPORTS]
        if not usable:
            return Fusion(ranked[0], (ranked[0],))
        group = Group(usable, self.language)
        if not guarded:
            reading, keywords = self._read(group)
            found = search(reading, self.beam)
            return (
                _fusion(group, found[0].path, keywords) if found else self._whole(group, usable[0])
            )
        openers, refused = safest(usable, self.language), None
        for fusion in self._generate(group, openers):
            refused = check(fusion.text, fusion.sources, self.language)
            if refused is None:
                return fusion
        return replace(self._whole(group, openers[0]), refused=refused)

    def _generate(self, group: Group, openers: Sequence[str]) -> Iterator[Fusion]:
        """The generator's sentences, steered clear of what the guard refuses, best first."""
        reports = [group.sentences.index(text) for text in openers]
        reading, keywords = self._read(group)
        found = search(reading, self.beam, _steering(group, reports))
        return _fusions(group, [each.path for each in found], keywords)

    def _climb(self, group: Group, alone: Group, ladder: Ladder) -> list[Fusion]:
        """One report at several lengths. It takes a single pass of the generator, and no search."""
        main = alone.sentences[0]
        places = group.places[group.sentences.index(main)]
        if cuts_of(main, self.language).unavoidable.all():
            return [*_fusions(group, [(*places, places.stop)], ())]
        reading, keywords = self._read(alone)
        rungs = ladder.rungs(alone, reading.chances())
        paths: list[Path] = [(*(places[n] for n in rung), places.stop) for rung in rungs]
        return [*_fusions(group, paths, keywords)]

    def _read(self, group: Group) -> tuple[Reading, set[str]]:
        """The generator's reading of the group, and the words that the tagger marked for it."""
        important = self._tagger.tag(group)
        marks = np.where(self._generator.reads_important_words, important, int(Mark.UNTAGGED))
        keywords = {group.word(place) for place in important.nonzero()[0].tolist()}
        return Reading(self._generator, group, marks), keywords

    def _whole(self, group: Group, text: str) -> Fusion:
        return Fusion(text, backers(text, [text], group.sentences, self.language))

    def _can_read(self, text: str) -> bool:
        return (
            len(text) <= _LONGEST_SENTENCE and 0 < len(tokenize(text, self.language)) <= MOST_TOKENS
        )

    def _can_rewrite(self, sentence: Sentence) -> bool:
        return ends_sentence(sentence.text) and self._can_read(sentence.text)


def _steering(group: Group, openers: list[int]) -> np.ndarray:
    """The safe moves of a sentence that opens with one of these reports."""
    allowed = safe_moves(group, openers)
    for report in openers:
        for other in _agreeing_with(group, report):
            crossings = [*joins(group, group.places[report], other)]
            if crossings:
                allowed[1:] |= safe_moves(group, [other])[1:]
                allowed[tuple(zip(*crossings, strict=True))] = True
    return allowed & group.moves


def _fusions(group: Group, paths: Sequence[Path], keywords: Collection[str]) -> Iterator[Fusion]:
    """Each path once. After the first come those that add another report's ending to it."""
    seen = set()
    for path in chain(paths[:1], *(_extended(group, path) for path in paths[:1]), paths[1:]):
        mended = mend(group, path)
        if mended not in seen:
            seen.add(mended)
            yield _fusion(group, mended, keywords)


def _extended(group: Group, path: Path) -> Iterator[Path]:
    said = [step for step in path[:-1] if isinstance(step, int)]
    report = group.report_of[said[0]]
    for other in _agreeing_with(group, report) if report == group.report_of[said[-1]] else ():
        for last, resume in [*joins(group, said, other)][-1:]:
            yield (*said[: said.index(last) + 1], *range(resume, group.places[other].stop + 1))


def _agreeing_with(group: Group, report: int) -> Iterator[int]:
    for other, text in enumerate(group.sentences):
        if other != report and not disagree(group.sentences[report], text, group.language):
            yield other


def _fusion(group: Group, path: Path, keywords: Collection[str]) -> Fusion:
    text = write(group, path)
    copied = [step for step in path if isinstance(step, int)]
    used = [*dict.fromkeys(group.sentences[group.report_of[place]] for place in copied)]
    kept = dict.fromkeys(word for word in map(group.word, copied) if word in keywords)
    return Fusion(text, backers(text, used, group.sentences, group.language), tuple(kept))


def _cited(fusion: Fusion, sentence: Sentence, reports: Sequence[Sentence]) -> Sentence:
    """The fusion as a sentence that cites the whole of each report that it stands for."""
    cited = (each for each in (sentence, *reports) if each.text in fusion.sources)
    spans = tuple(dict.fromkeys(span for each in cited for span in each.sources))
    changed = fusion.text != sentence.text
    return Sentence(fusion.text, spans, changed, fusion.keywords if changed else ())
