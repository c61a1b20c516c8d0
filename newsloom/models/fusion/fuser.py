"""The fusion stage."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft, Sentence
from newsloom.models.fusion.guard import Fault, check
from newsloom.models.fusion.guard.cuts import cuts_of, mend, safe_moves
from newsloom.models.fusion.guard.joins import joins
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
        sentences = draft.sentences
        repeats = find_repeats(sentences, self.language)
        if draft.salience:  # Extraction has chosen these, and has found their reports.
            repeats = {index: [] for index in range(len(sentences))}
        ranked = sorted(repeats, key=lambda n: (-len(repeats[n]), sentences[n].sources[0].start, n))
        fused: dict[int, Sentence | None] = {}
        wordings = dict(draft.wordings)
        for index in ranked[:MOST_REWRITTEN]:
            sentence = sentences[index]
            reports = [*draft.reports.get(sentence.text, ()), *(sentences[n] for n in repeats[index])]
            options = self._wordings(sentence, reports, draft.salience)
            if not options:
                continue
            fused[index] = best = options[0]
            cited = set(best.sources)
            merged = [n for n in repeats[index] if sentences[n].sources[0] in cited]
            fused |= dict.fromkeys(merged)
            known = (*options, sentence, *draft.wordings.get(sentence.text, ()))
            # Of two wordings with one text, the first cites more.
            by_text = {each.text: each for each in reversed(known) if each.text != best.text}
            wordings.setdefault(best.text, tuple(reversed(by_text.values())))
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
            important = self._tagger.tag(group)
            found = search(self._read(group, important, []), self.beam)
            return self._fusion(group, found[0].path, important) if found else Fusion(usable[0], ())
        openers, refused = safest(usable, self.language), None
        for fusion in self._fusions(group, openers, ()):
            refused = check(fusion.text, fusion.sources, self.language)
            if refused is None:
                return fusion
        return Fusion(openers[0], (openers[0],), refused=refused)

    def _wordings(
        self, sentence: Sentence, reports: Sequence[Sentence], salience: Mapping[str, float]
    ) -> list[Sentence]:
        """New wordings of the sentence that pass the guard, best first."""
        main, language = sentence.text, self.language
        if not self._can_read(main) or not ends_sentence(main):
            return []
        others = islice(dict.fromkeys(each.text for each in reports), 2 * MOST_REPORTS)
        readable = (text for text in others if self._can_read(text) and ends_sentence(text))
        group = Group(agreeing(main, readable, language), language)
        if len(group.sentences) == 1 and cuts_of(main, language).unavoidable.all():
            fusions: Iterator[Fusion] = iter([Fusion(main, (main,))])
        else:
            fusions = self._fusions(group, [main], _salient(group, main, salience))
        wordings = []
        for fusion in islice(fusions, _WORDINGS):
            if check(fusion.text, fusion.sources, language) is None:
                cited = (each for each in (sentence, *reports) if each.text in fusion.sources)
                spans = tuple(dict.fromkeys(span for each in cited for span in each.sources))
                changed = sentence.fused or fusion.text != main
                wordings.append(Sentence(fusion.text, spans, changed, fusion.keywords if changed else ()))
        return wordings

    def _fusions(
        self, group: Group, openers: Sequence[str], required: Collection[str]
    ) -> Iterator[Fusion]:
        """The generator's sentences, steered clear of what the guard refuses, best first.

        Each opens with the words of one of `openers`, and has every `required` stem. After the
        best come the sentences that add another report's ending to it.
        """
        reports = [group.sentences.index(text) for text in openers]
        allowed = safe_moves(group, reports)
        needed = np.array([stem in required for stem in group.stems])
        passed = np.cumsum(needed)
        skips_needed = passed - needed > passed[:, None]
        for report in reports:
            places = group.places[report]
            skips_needed[0, places.start : places.stop + 1] = skips_needed[places.start - 1][places.start : places.stop + 1]
            needed[places] |= cuts_of(group.sentences[report], group.language).unavoidable
        important = self._tagger.tag(group)
        reading = self._read(group, important, (needed & group.content).nonzero()[0].tolist())
        found = search(reading, self.beam, allowed & ~skips_needed)
        paths = [mend(group, each.path) for each in found]
        for path in dict.fromkeys([*paths[:1], *_extended(group, paths[:1]), *paths[1:]]):
            yield self._fusion(group, path, important)

    def _read(self, group: Group, important: np.ndarray, required: list[int]) -> Reading:
        marks = np.where(self._generator.reads_important_words, important, int(Mark.UNTAGGED))
        marks[required] = Mark.REQUIRED
        return Reading(self._generator, group, marks)

    def _fusion(self, group: Group, path: Path, important: np.ndarray) -> Fusion:
        text = write(group, path)
        copied = [step for step in path if isinstance(step, int)]
        used = list(dict.fromkeys(group.sentences[group.report_of[place]] for place in copied))
        keywords = dict.fromkeys(group.word(place) for place in copied if important[place])
        return Fusion(text, backers(text, used, group.sentences, self.language), tuple(keywords))

    def _can_read(self, sentence: str) -> bool:
        if len(sentence) > _LONGEST_SENTENCE:
            return False
        return 0 < len(tokenize(sentence, self.language)) <= MOST_TOKENS


def _extended(group: Group, paths: Sequence[Path]) -> Iterator[Path]:
    """Each path up to where another report says the same, and then the rest of that report."""
    for path in paths:
        said = [step for step in path[:-1] if isinstance(step, int)]
        for other, places in enumerate(group.places):
            found = [*joins(group, said, other)] if said[0] not in places else []
            for last, resume in found[-1:]:
                head = said[: said.index(last) + 1]
                yield mend(group, (*head, *range(resume, places.stop + 1)))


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
