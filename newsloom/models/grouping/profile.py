"""What grouping remembers of an article, and the bytes that this is stored as."""

import heapq
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from enum import IntFlag

import numpy as np

from newsloom.models.text.lexicon import term_id

KEYS = 20
# How many of its articles stand for a story.
SAMPLE = 16
_NEWEST_IN_SAMPLE = 4
SECONDS_A_DAY = 86_400
# Raise this when articles are read differently. Stored ones are then read again as they are met.
READER_VERSION = 4


class Role(IntFlag):
    """What a term is to its article."""

    WORD = 1
    HEADLINE = 2
    # In the headline or the first few words of the text.
    LEAD = 4
    NUMBER = 8
    # Part of a word, which matches Iran with Iranian, and Chinese names however they were cut.
    FRAGMENT = 16
    # A word or mark of the headline, common ones too, which can show it to be a round-up's.
    CUE = 32
    # Written as a name, or else written in a way that shows it to be none.
    NAME = 64
    PLAIN = 128
    # One of the first few words, which mostly say who the news is about.
    SUBJECT = 256
    COUNTRY = 512
    # A state or province.
    REGION = 1024
    # Two words in a row of the lead.
    PHRASE = 2048


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """It holds no rarities, so it stays good when the judge and its lexicon are retrained."""

    id: str
    language: str
    # Sorted term ids, how much each is mentioned, and its roles.
    terms: np.ndarray
    mentions: np.ndarray
    roles: np.ndarray
    # The encoder's vector of the headline and opening.
    meaning: np.ndarray
    encoder: str
    # The terms to find it by, weightiest first.
    keys: list[int]
    # When it was published, in days from 1970.
    day: float | None
    outlet: str
    chars: int
    version: int = READER_VERSION


_ARRAYS = {"terms": "<i4", "mentions": "<f2", "roles": "<u2", "meaning": "<f2"}
_FACTS = [field.name for field in fields(Profile) if field.name not in {"id", *_ARRAYS}]


def choose_sample(oldest_first: Sequence[str]) -> list[str]:
    """A story's newest articles, and a draw from the rest that changes little as it grows."""
    earlier, newest = oldest_first[:-_NEWEST_IN_SAMPLE], oldest_first[-_NEWEST_IN_SAMPLE:]
    return [*heapq.nsmallest(SAMPLE - len(newest), earlier, term_id), *newest]


def story_keys(profiles: Iterable[Profile]) -> list[int]:
    """The keys that rank highest among those of a story's articles."""
    votes: dict[int, float] = defaultdict(float)
    for profile in profiles:
        for rank, key in enumerate(profile.keys):
            votes[key] += 1 / (KEYS + rank)
    return sorted(votes, key=lambda key: -votes[key])[:KEYS]


def pack(profile: Profile) -> bytes:
    """A line of JSON, then the arrays: about 2 KB."""
    facts = {name: getattr(profile, name) for name in _FACTS} | {"terms": len(profile.terms)}
    arrays = [getattr(profile, name).astype(kind).tobytes() for name, kind in _ARRAYS.items()]
    return b"".join([json.dumps(facts, separators=(",", ":")).encode(), b"\n", *arrays])


def unpack(article: str, packed: bytes) -> Profile:
    line, _, content = packed.partition(b"\n")
    facts = json.loads(line)
    count, offset = facts.pop("terms"), 0
    if "version" not in facts:
        return _unpack_first_version(article, facts, count, content)
    for name, kind in (_ARRAYS | ({"roles": "u1"} if facts["version"] < 3 else {})).items():
        facts[name] = np.frombuffer(content, kind, -1 if name == "meaning" else count, offset)
        offset += facts[name].nbytes
    return Profile(article, **facts)


def _unpack_first_version(article: str, facts: dict, count: int, content: bytes) -> Profile:
    """Enough to index the article by, until it is read again."""
    terms = np.frombuffer(content, "<i4", count)
    weights = np.frombuffer(content, "<f2", 2 * count, terms.nbytes)[::2]
    return Profile(
        id=article,
        language=facts["language"],
        terms=terms,
        mentions=weights,
        roles=np.full(count, Role.WORD, np.uint16),
        meaning=np.zeros(0),
        encoder=facts["encoder"],
        keys=terms[np.argsort(-weights, kind="stable")[:KEYS]].tolist(),
        day=facts["days"] and facts["days"][0],
        outlet="",
        chars=facts["chars"],
        version=1,
    )
