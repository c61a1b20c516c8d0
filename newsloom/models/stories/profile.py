"""What grouping knows of an article or a story. A story's profile is the sum of its articles'."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsloom.domain import Article
from newsloom.models.runtime import Runtime
from newsloom.models.stories.terms import weigh_terms
from newsloom.models.text.furniture import dateline_length
from newsloom.models.text.language import detect_language
from newsloom.models.text.words import UNSPACED_LANGUAGES, tidy_space

_READ_CHARS = 3_000
_ENCODED_CHARS = 200
_ARTICLE_TERMS = 100
_STORY_TERMS = 300


@dataclass(frozen=True, slots=True)
class Profile:
    language: str
    size: int
    words: dict[int, float]
    meaning: np.ndarray

    def __add__(self, other: "Profile") -> "Profile":
        words = dict(self.words)
        for term, weight in other.words.items():
            words[term] = words.get(term, 0) + weight
        return Profile(
            self.language,
            self.size + other.size,
            heaviest(words, _STORY_TERMS),
            self.meaning + other.meaning,
        )


def heaviest(weights: dict[int, float], count: int) -> dict[int, float]:
    return {term: weights[term] for term in heapq.nlargest(count, weights, weights.__getitem__)}


def profile_articles(articles: Sequence[Article], runtime: Runtime) -> list[Profile]:
    languages = [detect_language(article.text) for article in articles]
    bodies = [tidy_space(article.text.lstrip()[:_READ_CHARS]) for article in articles]
    bodies = [body[dateline_length(body) :] for body in bodies]
    places = defaultdict(list)
    for place, language in enumerate(languages):
        places[language].append(place)
    profiles = {}
    for language, chosen in places.items():
        chars = _ENCODED_CHARS // (3 if language in UNSPACED_LANGUAGES else 1)
        openings = [f"{articles[i].title} {bodies[i]}".strip()[:chars] for i in chosen]
        meanings = runtime.encoder(runtime.encoder_name(language)).encode(openings)
        for i, meaning in zip(chosen, meanings, strict=True):
            weights, _ = weigh_terms(articles[i].title[:300], bodies[i], language)
            words = heaviest(weights, _ARTICLE_TERMS)
            norm = math.hypot(*words.values()) or 1
            profiles[i] = Profile(language, 1, {t: w / norm for t, w in words.items()}, meaning)
    return [profiles[i] for i in range(len(articles))]
