"""What the salience networks see of each word and word pair."""

from dataclasses import dataclass

import numpy as np

from newsloom.models.extraction.lexrank import lexrank
from newsloom.models.extraction.story import Story, Terms, term_hashes

Columns = list[np.ndarray | float]


@dataclass(frozen=True)
class Request:
    """The summary whose words are to be predicted. Its `length` is in words."""

    length: float = 100
    query: str | None = None
    headline: bool = False


class Signals:
    """`rarity` is each stem's inverse document frequency in news at large."""

    def __init__(self, story: Story, rarity: np.ndarray, request: Request) -> None:
        self.story, self.rarity, self.request = story, rarity, request
        self._use_weight = story.weight[story.line]
        self._size = max(1.0, self._use_weight.sum())

        # Each line as a unit TF-IDF vector, held as one entry for each of its words.
        entry = (rarity * story.content)[story.words.ids]
        norm = np.sqrt(np.bincount(story.line, entry**2, len(story.texts)))
        self._entry = entry / np.maximum(norm, 1e-9)[story.line]

        weight = story.weight + 1e-9
        rank = lexrank(lambda x: weight * self._resemblance(weight * x), weight, tolerance=1e-2)
        self.centrality = _scaled(rank)
        leading = weight / (1 + story.position) ** 2
        like_leads = self._resemblance(leading)
        self.like_leads = _scaled(like_leads)
        # Among many sources, a lead's resemblance to itself shows nothing.
        self.gist = _scaled((like_leads - leading * (1 - 1 / story.sources) ** 2).clip(0))
        self.like_query = np.zeros(len(story.texts))
        if request.query:
            asked = story.holds(story.words, request.query) * rarity
            self.like_query = _scaled(self._dot(asked))
        # One headline for each source, as a reprint may bring a new one.
        starts = np.unique(story.source, return_index=True)[1]
        titles = [story.articles[n].title for n in story.article[starts]]
        self._titles = [np.unique(term_hashes(each, story.language)) for each in titles if each]

    def words(self) -> np.ndarray:
        story, words = self.story, self.story.words
        count = self._count(words)
        inside = self._use_weight * (story.offset > 0)
        weighted = np.log1p(count) * self.rarity * story.content
        order = np.searchsorted(np.sort(-weighted), -weighted)
        neighbours = [
            np.bincount(side, minlength=len(words)) for side in (story.first, story.second)
        ]
        return _matrix(
            len(words),
            *self._shared(words),
            self.rarity,
            story.content,
            _scaled(weighted),
            np.log1p(order),
            words.total(inside * story.capital) / (words.total(inside) + 0.1),
            words.total(self._use_weight * story.ends_name) / count,
            np.array([each[0].isdigit() for each in story.stems]),
            np.log([len(each) for each in story.stems]),
            *(np.minimum(1, each / count) for each in neighbours),
        )

    def pairs(self, word_rates: np.ndarray, rarity: np.ndarray) -> np.ndarray:
        """A pair is judged after its words, so it sees their rates and those of its sentences."""
        story, pairs = self.story, self.story.pairs
        count, word_count = self._count(pairs), self._count(story.words)
        weight = self._use_weight[pairs.at]
        chance = -np.expm1(-word_rates) * story.content
        density = _scaled(story.per_line(story.words, chance) / (story.length + 5))
        density = density[story.line[pairs.at]]
        columns: Columns = [
            rarity,
            pairs.total(weight * story.after_mark[pairs.at + 1]) / count,
            pairs.total(weight * story.ends_name[pairs.at + 1]) / count,
            pairs.total(weight * density) / count,
            pairs.highest(density),
        ]
        for side, step in ((story.first, 0), (story.second, 1)):
            columns += [
                np.log(word_rates)[side],
                np.log(count / word_count[side]),
                self.rarity[side],
                story.content[side],
                pairs.total(weight * story.capital[pairs.at + step]) / count,
            ]
        return _matrix(len(pairs), *self._shared(pairs), *columns)

    def cosines(self, line: int) -> np.ndarray:
        """How much every line resembles this one, by TF-IDF."""
        return self._resemblance(np.arange(len(self.story.texts)) == line)

    def _shared(self, terms: Terms) -> Columns:
        story, request = self.story, self.request
        line = story.line[terms.at]
        weight, position, count = story.weight[line], story.position[line], self._count(terms)

        first = story.first_uses(terms)
        opening = Terms(terms.hashes, terms.ids[first], terms.at[first])
        sources = opening.total(np.ones(len(first)))
        place = position[first]
        time = (story.source[line[first]] + 0.5) / story.sources

        def mean(per_use: np.ndarray) -> np.ndarray:
            return terms.total(weight * per_use) / count

        def share(per_source: np.ndarray) -> np.ndarray:
            return np.sqrt(opening.total(per_source) / story.sources)

        titled = np.zeros(len(terms), dtype=int)
        if self._titles:
            hashes = np.sort(np.concatenate(self._titles))
            titled = hashes.searchsorted(terms.hashes, "right") - hashes.searchsorted(terms.hashes)
        return [
            np.log(count),
            np.log(count / self._size),
            np.log(sources),
            sources / story.sources,
            share(place == 0),
            share(place < 3),
            share(1 / (1 + place)),
            np.log(terms.total(weight * np.exp(-position / 8)) / story.sources + 0.01),
            opening.highest(1 / (1 + place)),
            mean(np.log1p(position)),
            opening.total(time) / sources,
            opening.highest(time),
            opening.highest(1 - time),
            mean(self.centrality[line]),
            terms.highest(self.centrality[line]),
            mean(self.like_leads[line]),
            terms.highest(self.like_leads[line]),
            mean(story.quoted[terms.at]),
            mean(story.prose[line]),
            mean(story.offset[terms.at] / story.length[line]),
            mean(np.log(story.length[line])),
            np.sqrt(titled / max(1, len(self._titles))),
            story.holds(terms, request.query) if request.query else 0.0,
            mean(self.like_query[line]),
            bool(self._titles),
            bool(request.query),
            request.headline,
            np.log(request.length),
            np.log(story.sources),
            np.log(self._size),
        ]

    def _count(self, terms: Terms) -> np.ndarray:
        return np.maximum(1, terms.total(self._use_weight[terms.at]))

    def _dot(self, per_stem: np.ndarray) -> np.ndarray:
        story = self.story
        return np.bincount(story.line, self._entry * per_stem[story.words.ids], len(story.texts))

    def _resemblance(self, per_line: np.ndarray) -> np.ndarray:
        """The matrix of cosines times a vector, as `X (Xᵀ v)`, which never forms the matrix."""
        return self._dot(self.story.words.total(self._entry * per_line[self.story.line]))


def _scaled(values: np.ndarray) -> np.ndarray:
    return values / max(values.max(initial=0), 1e-12)


def _matrix(rows: int, *columns: np.ndarray | float) -> np.ndarray:
    matrix = np.empty((len(columns), rows), dtype=np.float32)
    for number, column in enumerate(columns):
        matrix[number] = column
    return matrix.T
