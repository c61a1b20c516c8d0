"""Training examples: a sound text, and ways of damaging it that need no labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from newsloom.domain import Article, Record
from newsloom.models.coherence.features import Describer, Features
from newsloom.models.coherence.records import is_rated_pair, sentences_in
from newsloom.models.coherence.scoring import BLOCK
from newsloom.models.encoding import Encoder
from newsloom.models.text.draft import article_sentences

# An article teaches through its opening, which is the part that reads like a summary.
OPENING_SENTENCES = 8
_OPENING_CHARS = 5_000
# Above this cosine, a sentence from another article is a reprint and not an intruder.
_REPRINT = 0.85

Order = list[int]


@dataclass(frozen=True)
class Passage:
    """Sentences in a good order, and any that were rated `worse` or come from `further` on."""

    sentences: list[str]
    worse: list[str]
    further: list[str]


@dataclass(frozen=True)
class Example:
    """The features of a pool of `size` sentences, whose first `length` are the sound text.

    The pool goes on with the worse text of a `rated` pair, or else with what faults are made from:
    sentences from further on, an intruder, then a copy and a half copy of sentence `repeated`.
    """

    features: Features
    length: int
    size: int
    rated: bool
    repeated: int


def passage_in(record: Record, language: str) -> Passage:
    if is_rated_pair(record):
        better, worse = (sentences_in(record, side)[: BLOCK // 2] for side in ("better", "worse"))
        return Passage(better, worse, [])
    if record.get("sentences") is not None:
        return Passage(sentences_in(record, "sentences")[:BLOCK], [], [])
    opening = Article("", record["text"][:_OPENING_CHARS])
    sentences = [sentence.text for sentence in article_sentences(opening, language)]
    return Passage(sentences[:OPENING_SENTENCES], [], sentences[OPENING_SENTENCES:][-1:])


def make_examples(
    passages: Sequence[Passage], describer: Describer, encoder: Encoder, *, faults: bool
) -> list[Example]:
    """Each passage's intruder is the sentence most like it in the other `passages`."""
    known: dict[str, dict[str, str]] = {}
    texts = [sentence for passage in passages for sentence in passage.sentences]
    owners = np.repeat(range(len(passages)), [len(passage.sentences) for passage in passages])
    vectors = encoder.encode(texts, known)
    examples = []
    for index, passage in enumerate(passages):
        own = passage.sentences
        pool = own + passage.worse
        repeated = len(own[0]) % max(len(own) - 1, 1)
        if faults and not passage.worse:
            likeness = vectors @ vectors[owners == index].T
            intruder = np.where(likeness.max(axis=1) < _REPRINT, likeness.mean(axis=1), -1).argmax()
            half_copy = _splice(own[repeated], own[repeated + 1])
            pool += [*passage.further, texts[intruder], own[repeated], half_copy]
        features = describer.describe(describer.read(pool), encoder.encode(pool, known))
        examples.append(Example(features, len(own), len(pool), bool(passage.worse), repeated))
    return examples


def draw_orders(example: Example, count: int, rng: np.random.Generator) -> list[Order]:
    """The sound order, then `count` worse ones."""
    whole = list(range(example.length))
    if example.rated:
        return [whole] + [list(range(example.length, example.size))] * count
    if example.size == example.length:
        return [whole] + [shuffled(whole, rng) for _ in range(count)]
    # Openings of every length are sound, and teach the score to treat lengths alike.
    sound = whole if rng.random() < 0.5 else whole[: rng.integers(1, example.length + 1)]
    if len(sound) == 1:
        return [sound] + [[int(other)] for other in rng.integers(1, example.length, count)]
    kinds = rng.choice(len(_DAMAGE), count, p=list(_DAMAGE.values()))
    return [sound] + [list(_DAMAGE)[kind](sound, example, rng) for kind in kinds]


def _splice(sentence: str, other: str) -> str:
    """The start of one sentence and the end of another, as a careless fusion would write."""
    start, end = sentence[: len(sentence) * 3 // 5], other[len(other) * 3 // 5 :]
    if " " in start and " " in end:
        return f"{start.rsplit(' ', 1)[0]} {end.split(' ', 1)[1]}"
    return start + end


def shuffled(sound: Order, rng: np.random.Generator) -> Order:
    order = rng.permutation(sound).tolist()
    return order if order != sound else order[::-1]


def _one_moved(sound: Order, example: Example, rng: np.random.Generator) -> Order:
    order = sound.copy()
    source, target = rng.permutation(len(sound))[:2]
    order.insert(target, order.pop(source))
    return order


def _without_lead(sound: Order, example: Example, rng: np.random.Generator) -> Order:
    """What the rest refers to is never introduced."""
    return list(range(1, len(sound) + 1))


def _extracted(sound: Order, example: Example, rng: np.random.Generator) -> Order:
    """Sentences of the article with gaps between them, so that some lose their antecedents."""
    available = example.size - 3
    if available == len(sound):
        return _intruded(sound, example, rng)
    order = sorted(rng.permutation(available)[: len(sound)].tolist())
    return order if order != sound else [*sound[:-2], sound[-1], available - 1]


def _intruded(sound: Order, example: Example, rng: np.random.Generator) -> Order:
    order = sound[:-1]
    order.insert(rng.integers(1, len(sound)), example.size - 3)
    return order


def _repeating(sound: Order, example: Example, rng: np.random.Generator) -> Order:
    order = sound[:-1]
    if example.repeated not in order:
        return shuffled(sound, rng)
    order.insert(rng.integers(example.repeated + 1, len(sound)), example.size - rng.integers(1, 3))
    return order


# Each keeps the length, so that length is never a clue.
_DAMAGE: dict[Callable[[Order, Example, np.random.Generator], Order], float] = {
    lambda sound, example, rng: shuffled(sound, rng): 0.45,
    _one_moved: 0.1,
    _without_lead: 0.1,
    _extracted: 0.15,
    _intruded: 0.1,
    _repeating: 0.1,
}
