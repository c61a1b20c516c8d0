"""The stages, joined to their artifacts. Workers, the Python API and evaluation all call this."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Protocol

from newsloom.artifact import Artifact, shipped, slot_name
from newsloom.domain import MOST_ARTICLES_READ, Article, Draft, Options, Stage, Summary
from newsloom.kinds import METHODS, TRAINED_LANGUAGES, Kind, choose_method
from newsloom.models.ceilings import fit
from newsloom.models.extraction import Extractor, Reader, SalienceModel
from newsloom.models.extraction.baselines import BASELINES, MOST_IN_GRAPH
from newsloom.models.runtime import Encoder, Runtime
from newsloom.models.sampling import choose_articles
from newsloom.models.text.draft import first_draft, story_language
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.judge import Judges, SentenceJudge
from newsloom.models.text.length import Budget, separator

if TYPE_CHECKING:
    from newsloom.models.coherence import Ranker
    from newsloom.models.fusion import Fuser
    from newsloom.models.fusion.networks.parser import Parser
    from newsloom.models.grouping.judge import EventJudges
    from newsloom.models.writer.brief import Earlier, Writer

# The version of each kind of artifact that one summary uses from start to end.
Pins = Mapping[str, str]
# Both languages, each in the version that running jobs pinned and in the one just promoted.
_LOADED_VERSIONS = 4


class Registry(Protocol):
    def active(self) -> Mapping[str, str]:
        """The id of the version in use, by slot."""

    def load(self, version: str) -> Artifact: ...


class FixedRegistry:
    """The package's own weights, with `artifacts` taking their slots."""

    def __init__(self, *artifacts: Artifact) -> None:
        defaults = [
            shipped(kind, method, language)
            for kind, methods in METHODS.items()
            for method in methods
            for language in TRAINED_LANGUAGES
        ]
        self._versions = {each.id: each for each in (*defaults, *artifacts) if each}

    def active(self) -> Mapping[str, str]:
        return {artifact.card.slot: version for version, artifact in self._versions.items()}

    def load(self, version: str) -> Artifact:
        return self._versions[version]


class Pipeline:
    def __init__(
        self, runtime: Runtime, registry: Registry, writer: "Writer | None" = None
    ) -> None:
        self.runtime = runtime
        self.writer = writer
        self.registry = registry
        self._selectors = lru_cache(_LOADED_VERSIONS + 1)(self._load_selectors)
        self._fuser = lru_cache(_LOADED_VERSIONS)(self._load_fuser)
        self._fact_judge = lru_cache(2 * _LOADED_VERSIONS)(self._load_fact_judge)
        self._sentence_judge = lru_cache(_LOADED_VERSIONS)(self._load_sentence_judge)
        self._artifact = lru_cache(_LOADED_VERSIONS)(registry.load)
        self._coherence = lru_cache(_LOADED_VERSIONS)(self.registry.load)
        self._pinned_ranker = lru_cache(_LOADED_VERSIONS)(self._load_pinned_ranker)

    def summarize(self, story_id: str, articles: Sequence[Article], options: Options) -> Summary:
        read = choose_articles(articles, options)
        draft, pins = self.start(read, options)
        for stage in options.stages:
            draft = self.run(stage, draft, read, options, pins)
        return to_summary(story_id, draft, articles, pins)

    def start(self, articles: Sequence[Article], options: Options) -> tuple[Draft, Pins]:
        """The first stage's draft, and the versions that the summary is made with."""
        pins = self.pin(story_language(articles), options)
        return first_draft(articles, self.judges(pins)), pins

    def encode_ahead(self, stories: Iterable[tuple[Sequence[Article], Options]]) -> None:
        """Give each encoder, in one call, the sentences that these stories will ask it for."""
        wanted: dict[Encoder, list[str]] = defaultdict(list)
        for articles, options in stories:
            if options.method == "etsdg" and len(articles) <= MOST_ARTICLES_READ:
                draft, pins = self.start(articles, options)
                extractor = self.extractor(draft.language, pins)
                texts = extractor.printed(draft, articles)
                wanted[extractor.etsdg_encoder(draft.language)] += texts
        for encoder, texts in wanted.items():
            encoder.encode(texts[:MOST_IN_GRAPH])

    def pin(self, language: str, options: Options, active: Mapping[str, str] | None = None) -> Pins:
        """The `active` versions that these stages need. An untrained language has none."""
        needs: dict[Stage, dict[Kind, str | None]] = {
            Stage.EXTRACT: {},
            Stage.FUSE: dict.fromkeys((Kind.FUSION, Kind.KEYWORDS, Kind.CUTS, Kind.SYNTAX)),
            Stage.COHERE: {Kind.COHERENCE: None},
        }
        active = active or self.registry.active()
        slots = {
            kind.value: slot_name(kind, choose_method(kind, method), language)
            for stage in options.stages
            for kind, method in needs[stage].items()
        }
        # Whatever the stages, sentences are judged and in the end selected.
        if options.method not in BASELINES:
            slots[Kind.EXTRACTION.value] = _default_slot(Kind.EXTRACTION, language)
        for kind in (Kind.SENTENCES, Kind.FACTS, Kind.READER):
            slots[kind.value] = _default_slot(kind, language)
        return {kind: active[slot] for kind, slot in slots.items() if slot in active}

    def load(self, stage: Stage, pins: Pins) -> None:
        """Do a stage's slow first loading now, so that it is not charged to a job."""
        if stage is Stage.EXTRACT:
            self._selectors(pins.get(Kind.EXTRACTION), pins.get(Kind.READER))
        elif stage is Stage.FUSE and Kind.FUSION in pins:
            self._pinned_fuser(pins)
        elif stage is Stage.COHERE and Kind.COHERENCE in pins:
            self._ranker(pins[Kind.COHERENCE], pins)

    def run(
        self,
        stage: Stage,
        draft: Draft,
        articles: Sequence[Article],
        options: Options,
        pins: Pins,
        earlier: "Earlier | None" = None,
    ) -> Draft:
        """Run one stage. Where extraction is not among them, the others select as it would."""
        later = options.stages[options.stages.index(stage) + 1 :]
        budget = Budget.of(options, draft.language)
        if stage is Stage.FUSE and Kind.FUSION in pins and draft.sentences:
            from newsloom.models.fusion.introductions import introduce

            if draft.selected:
                draft = introduce(draft, articles, budget, self.judges(pins))
            draft = self._pinned_fuser(pins).fuse(draft, articles, budget, self.judges(pins))
        if stage is Stage.FUSE and Stage.EXTRACT in later:
            return draft
        if not draft.selected:
            completing = Stage.FUSE in later and Kind.FUSION in pins
            extractor = self.extractor(draft.language, pins)
            draft = extractor.extract(draft, articles, options, completing=completing)
            if completing and stage is Stage.EXTRACT:
                # Fusion can cut an aside from an opening that `fit` would only break off.
                return draft
        draft = fit(draft, budget)
        # An answer to a query, and a baseline, are only ever extracted.
        if (
            stage is Stage.FUSE
            and self.writer
            and options.method == "coverage"
            and not options.query
        ):
            extractor = self.extractor(draft.language, pins)
            draft = self.writer.write(draft, articles, budget, extractor, self._parser, earlier)
        if stage is Stage.COHERE and Kind.COHERENCE in pins and draft.sentences:
            draft = self._ranker(pins[Kind.COHERENCE], pins).cohere(draft, articles)
        return draft

    def extractor(self, language: str, pins: Pins) -> Extractor:
        salience, reader = self._selectors(pins.get(Kind.EXTRACTION), pins.get(Kind.READER))
        facts = self.fact_judge(language, pins)
        return Extractor(self.runtime, facts, salience, reader, self.judges(pins))

    def fuser(self, language: str) -> "Fuser | None":
        pins = self.pin(language, Options(stages=(Stage.FUSE,)))
        return self._pinned_fuser(pins) if Kind.FUSION in pins else None

    def ranker(self, language: str, method: str | None = None) -> "Ranker | None":
        slot = slot_name(Kind.COHERENCE, choose_method(Kind.COHERENCE, method), language)
        version = self.registry.active().get(slot)
        return self._ranker(version) if version else None

    def judges(self, pins: Pins | None = None) -> Judges:
        """For `analyse`: the pinned sentence judge in its language, or else the active one."""

        def judge_of(language: str) -> SentenceJudge | None:
            slot = _default_slot(Kind.SENTENCES, language)
            pinned = (pins or {}).get(Kind.SENTENCES, "")
            version = pinned if pinned.startswith(slot) else self.registry.active().get(slot)
            return self._sentence_judge(version) if version else None

        return cache(judge_of)

    def event_judges(self) -> "EventJudges":
        """For grouping. Other languages get the Chinese judge, whose encoder reads them too."""
        from newsloom.models.grouping.judge import EventJudge

        active, junk = self.registry.active(), self.judges()

        def judge_of(language: str) -> EventJudge:
            slot = _default_slot(Kind.GROUPING, "en" if language == "en" else "zh")
            return EventJudge(self._artifact(active[slot]), language, self.runtime, junk)

        return cache(judge_of)

    def fact_judge(self, language: str, pins: Pins | None = None) -> FactJudge:
        """The pinned version, or else the active one."""
        slot = _default_slot(Kind.FACTS, language)
        version = (pins or {}).get(Kind.FACTS) or self.registry.active().get(slot)
        return self._fact_judge(version, language)

    def _parser(self) -> "Parser":
        from newsloom.models.fusion.networks.parser import Parser

        return Parser(self._artifact(self.registry.active()[_default_slot(Kind.SYNTAX, "en")]))

    def _load_sentence_judge(self, version: str) -> SentenceJudge:
        return SentenceJudge(self.registry.load(version))

    def _load_fact_judge(self, version: str | None, language: str) -> FactJudge:
        return FactJudge(self.registry.load(version) if version else None, self.runtime, language)

    def _load_selectors(
        self, salience: str | None, reader: str | None
    ) -> tuple[SalienceModel | None, Reader]:
        return (
            SalienceModel(self.registry.load(salience)) if salience else None,
            Reader(self.registry.load(reader) if reader else None),
        )

    def _pinned_fuser(self, pins: Pins) -> "Fuser":
        """A job from before a kind existed has no pin for it, and gets the active version."""
        language = pins[Kind.FUSION].split("-")[-2]
        if Kind.CUTS not in pins:
            pins = {**self.pin(language, Options(stages=(Stage.FUSE,))), **pins}
        kinds = (Kind.FUSION, Kind.KEYWORDS, Kind.CUTS, Kind.SYNTAX)
        return self._fuser(self.fact_judge(language, pins), *map(pins.get, kinds))

    def _load_fuser(
        self, facts: FactJudge, generator: str, tagger: str, cuts: str, syntax: str | None
    ) -> "Fuser":
        from newsloom.models.fusion import CutJudge, Fuser, Rewriter

        load = self.registry.load
        judge = CutJudge(load(cuts), load(syntax) if syntax else None, self.runtime)
        return Fuser(Rewriter(load(generator), load(tagger), self.runtime), judge, facts)

    def _ranker(self, version: str, pins: Pins | None = None) -> "Ranker":
        if pins and Kind.SENTENCES in pins and Kind.FACTS in pins:
            return self._pinned_ranker(version, pins[Kind.SENTENCES], pins[Kind.FACTS])
        return self._load_ranker(version, pins)

    def _load_pinned_ranker(self, version: str, sentences: str, facts: str) -> "Ranker":
        return self._load_ranker(version, {Kind.SENTENCES: sentences, Kind.FACTS: facts})

    def _load_ranker(self, version: str, pins: Pins | None) -> "Ranker":
        from newsloom.models.coherence import Ranker

        artifact = self._coherence(version)
        facts = self.fact_judge(artifact.card.language, pins)
        return Ranker(artifact, self.runtime, self.judges(pins), facts)


def _default_slot(kind: Kind, language: str) -> str:
    return slot_name(kind, choose_method(kind, None), language)


def to_summary(story_id: str, draft: Draft, articles: Sequence[Article], pins: Pins) -> Summary:
    cited = {span.document for sentence in draft.sentences for span in sentence.sources}
    outlets = {each.id: each.source for each in articles if each.source and each.id in cited}
    return Summary(
        id=story_id,
        language=draft.language,
        title=draft.title or next((each.title for each in articles if each.title), ""),
        text=separator(draft.language).join(sentence.text for sentence in draft.sentences),
        coherence=draft.coherence,
        documents=tuple(sorted(article.id for article in articles)),
        sentences=draft.sentences,
        models=dict(pins),
        outlets=dict(sorted(outlets.items())),
    )
