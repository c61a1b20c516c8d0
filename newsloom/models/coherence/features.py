"""The named features of a step from sentence to sentence, as far as the text alone tells them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from newsloom.errors import ModelError
from newsloom.lexical.scripts import script_of
from newsloom.lexical.words import find_words, function_stems, stems_of, token_stem
from newsloom.models.coherence.search import Steps
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.encoder import unit_vectors
from newsloom.models.runtime.feature_network import as_columns
from newsloom.models.runtime.word_vectors import word_vectors
from newsloom.models.text.facts import FactJudge, memberships, read_statement
from newsloom.models.text.judge import KINDS, NEEDS, WORTHS, Judgements, Judges
from newsloom.models.text.names import find_names
from newsloom.models.text.sentences import ends_sentence

CUE_BUCKETS = 2**14
MOST_CUES = 64
# A cue has one weight for each of these places.
ROLES = ("first", "early", "late")
_LONGEST_SENTENCE = 1_000
_EARLY_WORDS = 3
_DEFINITE = frozenset({"the", "this", "these", "those", "该", "这", "此", "上述", "这些"})
_TOKENISED_SPACE = re.compile(r" (?=[,.;:?!%)]|'s\b|n't\b)|(?<=[($]) ")
# The ways in which a sentence may count on the reader's having met something.
MENTIONS = ("words", "early_words", "definite_words", "bare_names", "full_names")


class Description(NamedTuple):
    """What is known of a few sentences before their order is chosen."""

    # Each has a value for every sentence.
    own: dict[str, np.ndarray]
    # Each has a row for the earlier sentence, and a column for the later one.
    pairs: dict[str, np.ndarray]
    # [sentence, cue]: rows of the table of word weights. Row 0 is padding.
    cues: np.ndarray
    # [sentence, stem]: whether it has the stem, and so makes it known.
    has: np.ndarray
    # [sentence, stem, kind]: how much it counts on the stem's being known.
    mentions: np.ndarray

    def features(self, steps: Steps) -> dict[str, np.ndarray]:
        before, previous, sentence = steps
        place = before.sum(axis=1)
        found = {"first": place == 0, "second": place == 1, "place": np.log1p(place.clip(max=7))}
        found |= {name: values[sentence] for name, values in self.own.items()}
        pairs = np.stack(list(self.pairs.values()))
        adjacent = pairs[:, previous, sentence] * (previous >= 0)
        anywhere = (pairs[:, :, sentence] * before.T).max(axis=1)
        for name, last, highest in zip(self.pairs, adjacent, anywhere, strict=True):
            found |= {f"previous_{name}": last, f"any_{name}": highest}

        unknown = before.astype(np.float32) @ self.has == 0
        counts = np.zeros((len(MENTIONS), len(sentence)), np.float32)
        for index in np.unique(sentence):
            chosen = sentence == index
            counts[:, chosen] = np.log1p(
                unknown[chosen] @ self.mentions[index].astype(np.float32)
            ).T
        return found | {f"new_{kind}": each for kind, each in zip(MENTIONS, counts, strict=True)}


def roles(steps: Steps) -> np.ndarray:
    """How far each step's place has each of `ROLES`."""
    place = steps.before.sum(axis=1)
    late = place.clip(max=8) / 4 - 1
    return np.stack([place == 0, 1 / (place + 1), late], axis=1, dtype=np.float32) / 2


class Describer:
    """Reads one language. Of the encoder, only its table of word vectors is used."""

    def __init__(self, encoder: str, runtime: Runtime, judges: Judges, facts: FactJudge) -> None:
        if (judge := judges(facts.language)) is None:
            raise ModelError(f"coherence needs a model of sentences for {facts.language!r}")
        self._judge, self._facts, self._vectors = judge, facts, word_vectors(encoder, runtime.cache)

    def describe(self, sentences: Sequence[str]) -> Description:
        """Each sentence is judged by itself, so that no feature depends on the order given."""
        language, judge, vectors = self._facts.language, self._judge, self._vectors
        texts = [_as_written(each[:_LONGEST_SENTENCE]) for each in sentences]
        tokens = [_tokens(text, language) for text in texts]
        skipped = function_stems(language)
        words = [[t for t in each if t[0].isalnum() and t not in skipped] for each in tokens]
        own = as_columns(list(map(_judged, texts, tokens, judge.judge_apart(texts))))

        has, stems = memberships(words)
        early, _ = memberships([stems, *(each[:_EARLY_WORDS] for each in words)])
        phrases, _ = memberships([list(pairwise(pairwise(each))) for each in tokens])
        shared = has @ has.T / (has.sum(axis=1) + 1)
        topics = np.array([vectors(read_statement(text, language).words).mean(0) for text in texts])
        topics = unit_vectors(topics)
        relations = self._facts.compare(texts, texts)
        scripts = np.array([script_of(text) or "" for text in texts])
        told_apart = scripts != ""
        pairs = {
            "told": relations.told,
            "tells": relations.told.T,
            "stated": relations.stated,
            "overtaken": relations.overtaken,
            "words": 2 * shared,
            "words_of_earlier": 2 * shared.T,
            "early_words": has @ early[1:].T / _EARLY_WORDS,
            "topic": 2 * (topics @ topics.T).clip(min=0),
            "phrases": np.log1p(phrases @ phrases.T) / 2,
            "other_script": (scripts[:, None] != scripts) & told_apart[:, None] & told_apart,
        }
        column = {stem: number for number, stem in enumerate(stems)}
        mentions = np.zeros((*has.shape, len(MENTIONS)), np.float16)
        for index, read in enumerate(zip(texts, tokens, words, strict=True)):
            for kind, stem, weight in _mentions(*read, language):
                if stem in column:
                    mentions[index, column[stem], MENTIONS.index(kind)] += weight
        return Description(
            {name: np.array(values, np.float32) for name, values in own.items()},
            {name: values.astype(np.float32) for name, values in pairs.items()},
            np.array([_cues(each) for each in tokens], np.int16),
            has > 0,
            mentions,
        )


def _as_written(text: str) -> str:
    """Tokenised or lower-case text would look broken to the sentence judge."""
    text = _TOKENISED_SPACE.sub("", text) if text.endswith((" .", " '", " ''")) else text
    return text[0].upper() + text[1:] if text.islower() else text


def _tokens(text: str, language: str) -> list[str]:
    """Stems and marks."""
    words = find_words(text, language, marks=True)
    return [token_stem(word.text, language) or word.text for word in words] or [text]


def _judged(text: str, tokens: list[str], judgements: Judgements) -> dict[str, float]:
    (kinds,), (needs,), (worths,), (start,) = judgements
    triples = list(pairwise(pairwise(tokens)))
    return {
        "junk": 1 - kinds[KINDS.index("report")],
        "broken": kinds[KINDS.index("broken")],
        "junk_before": start > 0,
        **{f"needs_{need}": chance for need, chance in zip(NEEDS[1:], needs[1:], strict=True)},
        "worth": worths @ WORTHS / 2,
        "worthless": worths[0],
        "length": np.log(len(tokens)) - 3,
        "unended": not ends_sentence(text),
        "uncased": text[1:].islower(),
        "stutters": np.log1p(len(triples) - len(set(triples))),
    }


def _mentions(
    text: str, tokens: list[str], words: list[str], language: str
) -> list[tuple[str, str, float]]:
    """Each one's kind, stem and weight."""
    found = [("words", stem, 2 / len(words)) for stem in words]
    found += [("early_words", stem, 1) for stem in words[:_EARLY_WORDS]]
    found += [("definite_words", stem, 1) for last, stem in pairwise(tokens) if last in _DEFINITE]
    for name in find_names(text, language):
        if stems := stems_of(name.text, language):
            found.append(("full_names" if len(stems) > 1 else "bare_names", stems[-1], 1))
    return found


def _cues(tokens: list[str]) -> list[int]:
    plain = ["0" if token[0].isdigit() else token for token in tokens]
    cues = [f"opens {plain[:1]}", f"opens {plain[:2]}", f"second {plain[1:2]}"]
    cues += [f"closes {plain[-2:]}", *dict.fromkeys(plain)]
    rows = [1 + crc32(cue.encode(errors="replace")) % (CUE_BUCKETS - 1) for cue in cues]
    return (rows + [0] * MOST_CUES)[:MOST_CUES]
