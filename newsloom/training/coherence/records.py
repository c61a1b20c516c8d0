"""What the records of a coherence file hold."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, NonNegativeInt

from newsloom.domain import Article, Record, Sentence, Span
from newsloom.errors import InputError, TooLargeError
from newsloom.kinds import TRAINED_LANGUAGES
from newsloom.models.coherence.networks import FAULTS
from newsloom.models.coherence.ranker import BLOCK, Ranker
from newsloom.models.pipeline import Pipeline
from newsloom.models.text.analysis import analyse
from newsloom.training.records import language_of, read_articles, read_labelled, read_sentences

# An article teaches through its opening, which is the part that reads like a summary.
OPENING_SENTENCES = 8
_OPENING_CHARS = 3_000
# The grid weighs every pair of sentences in a block in thousands of cells.
MAX_GRID_SENTENCES = 500


class Passage(NamedTuple):
    """Sentences in a good order, and any that were rated `worse`.

    A record that lists permutations asks for its order to be learned, and no other damage. A
    labelled summary has the `faults` of each sentence, and perhaps its sources.
    """

    sentences: list[str]
    worse: Sequence[str] = ()
    order_only: bool = False
    faults: Sequence[Sequence[str]] = ()
    cited: Sequence[Sentence] = ()
    articles: Sequence[Article] = ()

    @property
    def clean(self) -> bool:
        return not any(self.faults)

    def score(self, ranker: Ranker) -> float:
        if self.cited:
            return ranker.with_sources(self.cited, self.articles).assess().score
        return ranker.prepare(self.sentences).assess().score


class _Source(BaseModel):
    # The article's place in the record's "documents".
    document: NonNegativeInt
    start: NonNegativeInt
    end: NonNegativeInt
    field: Literal["text", "title"] = "text"


class _Labels(BaseModel):
    faults: list[list[str]]
    sources: list[list[_Source]] = []


def is_rated_pair(record: Record) -> bool:
    return "better" in record and "worse" in record


def passage_in(record: Record) -> Passage:
    if is_rated_pair(record):
        better, worse = (read_sentences(record, side)[: BLOCK // 2] for side in ("better", "worse"))
        return Passage(better, worse)
    if "faults" in record:
        return _labelled(record)
    if record.get("sentences") is not None:
        order_only = record.get("permutations") is not None
        return Passage(read_sentences(record, "sentences")[:BLOCK], order_only=order_only)
    if not isinstance(text := record.get("text"), str):
        raise InputError("the record needs 'sentences' or 'text'")
    reports = analyse(Article("", text[:_OPENING_CHARS])).reports
    return Passage([each.text for each in reports[:OPENING_SENTENCES]])


def _labelled(record: Record) -> Passage:
    texts, labels = read_sentences(record, "sentences"), read_labelled(record, _Labels)
    if not len(labels.faults) == len(texts) <= BLOCK:
        raise InputError(f"'faults' must have a list for each sentence, and at most {BLOCK}")
    if unknown := {fault for each in labels.faults for fault in each}.difference(FAULTS):
        raise InputError(f"unknown fault {min(unknown)!r}; choose {', '.join(FAULTS)}")
    if not labels.sources:
        return Passage(texts, faults=labels.faults)
    articles = read_articles(record)
    known = all(each and max(s.document for s in each) < len(articles) for each in labels.sources)
    if len(labels.sources) != len(texts) or not known:
        raise InputError("'sources' must list, for each sentence, spans of the 'documents'")
    cited = tuple(
        Sentence(text, tuple(Span(str(s.document), s.start, s.end, s.field) for s in sources))
        for text, sources in zip(texts, labels.sources, strict=True)
    )
    return Passage(texts, faults=labels.faults, cited=cited, articles=articles)


def ranker_for(pipeline: Pipeline, sentences: Sequence[str], method: str | None) -> Ranker:
    language = language_of(sentences)
    ranker = pipeline.ranker(language, method)
    if ranker is None:
        raise InputError(
            f"there is no coherence model for the text's language ({language!r}); "
            f"give text in {' or '.join(TRAINED_LANGUAGES)}"
        )
    if ranker.method == "grid" and len(sentences) > MAX_GRID_SENTENCES:
        raise TooLargeError(
            f"the grid takes up to {MAX_GRID_SENTENCES} sentences, and the text has "
            f"{len(sentences):,}; use the default method"
        )
    return ranker
