"""The coherence of any text that a user gives."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from newsloom.domain import TRAINED_LANGUAGES, Record
from newsloom.errors import InputError, TooLargeError
from newsloom.models.coherence.ranker import Text
from newsloom.models.coherence.records import language_of, sentences_in

if TYPE_CHECKING:
    from newsloom.models.pipeline import Pipeline

# The grid weighs every pair of sentences in a block in thousands of cells.
MAX_GRID_SENTENCES = 500


def assess_record(
    pipeline: "Pipeline", record: Record, method: str | None = None, reorder: bool = False
) -> dict[str, Any]:
    """Score `{"id", "sentences"}` or `{"id", "text"}` in the order given. Sentences count from 0.

    With `reorder`, `order[p]` is the sentence that belongs at place p, and `sentences` and
    `reordered_score` are the text in that order and its score.
    """
    sentences = sentences_in(record, "sentences", "text")
    text = prepare(pipeline, sentences, method)
    given = text.assess()
    result: dict[str, Any] = {"id": record.get("id"), "score": given.score, "weakest": None}
    if given.weakest is not None:
        result["weakest"] = {
            "from": given.weakest - 1,
            "to": given.weakest,
            "sentence": sentences[given.weakest],
        }
    if reorder:
        order = text.best_order()
        score = text.assess(order).score
        if score <= given.score:
            order, score = sorted(order), given.score
        result |= {
            "order": order,
            "reordered_score": score,
            "sentences": [sentences[index] for index in order],
        }
    return result


def prepare(pipeline: "Pipeline", sentences: Sequence[str], method: str | None) -> Text:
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
    return ranker.prepare(sentences)
