"""Articles that are judged together, and the evidence that two of them report one event.

A shared word says little if many events of the day share it, and much if only one has it. So words
and rivals are counted by rough group, never by article: a thousand reports of one event count once.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from newsloom.models.grouping.profile import Profile, Role
from newsloom.models.runtime.encoder import unit_vectors
from newsloom.models.text.lexicon import Lexicon, look_up

Columns = dict[str, np.ndarray]

# Items that stand alone: digests and live blogs, and features such as forecasts and puzzles.
GENRES = ("roundup", "recurring")

# Likenesses at which articles form a rough group, are worth judging, and are unrelated.
_ROUGH_LIKENESS = 0.3
_JUDGED_LIKENESS = 0.11
_UNRELATED_LIKENESS = 0.12
_USUAL_RARITY = 7.0
_MOST_DAYS_APART = 180
# Undated articles are taken to be as far apart as two of one day.
_USUAL_DAYS_APART = 0.3
_RIVALS = 12
_MOST_COUNTED_GROUPS = 40
_ROWS_AT_ONCE = 400
_SOUGHT = (
    *("headline", "lead", "lead_names", "headline_names", "subject"),
    *("deeds", "numbers", "countries", "regions"),
)


def average_linkage(likeness: np.ndarray, threshold: float, caution: float = 0) -> np.ndarray:
    """Each item's group, counted from 0.

    A group is the largest merger whose two parts have a mean likeness of at least
    `threshold + caution / sqrt(pairs between them)`: the fewer the pairs, the less sure the mean.
    """
    items = len(likeness)
    if items == 1:
        return np.zeros(1, int)
    mergers = linkage((1 - squareform(likeness, checks=False)).clip(0), "average")
    parts = mergers[:, :2].astype(int)
    pairs = np.concatenate([np.ones(items), mergers[:, 3]])[parts].prod(axis=1)
    passes = 1 - mergers[:, 2] >= threshold + caution / np.sqrt(pairs)
    groups = list(range(2 * items - 1))
    for node, (left, right) in reversed(list(enumerate(parts.tolist(), items))):
        if passes[node - items] or groups[node] != node:
            groups[left] = groups[right] = groups[node]
    return np.unique(groups[:items], return_inverse=True)[1]


def averaging(groups: np.ndarray) -> sparse.csr_array:
    """The matrix that turns a row for each article into the mean row of each group."""
    shares = (1 / np.bincount(groups)[groups]).astype(np.float32)
    return sparse.csr_array((shares, (groups, np.arange(len(groups)))))


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    norms = np.sqrt(np.bincount(rows, matrix.data**2)).clip(1e-9).astype(np.float32)
    return sparse.csr_array(
        (matrix.data / norms[rows], matrix.indices, matrix.indptr), matrix.shape
    )


def _low_and_high(name: str, first: np.ndarray, second: np.ndarray) -> Columns:
    """A value of each side, in a form that does not depend on which comes first."""
    return {f"{name}_low": np.minimum(first, second), f"{name}_high": np.maximum(first, second)}


class Pool:
    """Profiles of one language. `arrays` are a grouping artifact's."""

    def __init__(
        self, profiles: Sequence[Profile], arrays: Mapping[str, np.ndarray], lexicon: Lexicon | None
    ) -> None:
        self.size, self.multilingual = len(profiles), profiles[0].language != "en"
        self.days = np.array([np.nan if each.day is None else each.day for each in profiles])
        outlets = [each.outlet or f"\n{each.id}" for each in profiles]
        self.outlets = np.unique(outlets, return_inverse=True)[1]
        meaning = np.array([each.meaning for each in profiles], np.float32)
        self._genres = {genre: np.full(self.size, arrays[f"{genre}.bias"]) for genre in GENRES}
        # Another language may have another encoder, whose vectors the artifact knows nothing of.
        for genre in GENRES if lexicon else ():
            self._genres[genre] += meaning @ arrays[f"{genre}.meaning"]
        meaning -= arrays["centre"] if lexicon else 0
        self.meaning = self.deed = unit_vectors(meaning)
        # Along these axes a vector says what happened, more than to whom.
        if lexicon and "deed.axes" in arrays:
            self.deed = unit_vectors(meaning @ arrays["deed.axes"])
        self._read_terms(profiles, arrays, lexicon)

        self.likeness = self.meaning @ self.meaning.T
        for part in ("words", "lead", "fragments"):
            self.likeness += (self._units[part] @ self._units[part].T).toarray()
        self.likeness /= 4
        self._rough = average_linkage(self.likeness, _ROUGH_LIKENESS)
        self._means = averaging(self._rough)

    def pairs(self) -> Iterator[tuple[np.ndarray, np.ndarray, Columns]]:
        """The pairs that are worth judging and their evidence, a block at a time."""
        holders = np.bincount((self._means @ self._has).indices, minlength=self._has.shape[1])
        discount = sparse.diags_array(np.sqrt(2 / holders.clip(2)).astype(np.float32))
        scarce = ("words", "lead", "names", "fragments")
        cosines = self._units | {
            f"scarce_{p}": _unit_rows(self._units[p] @ discount) for p in scarce
        }
        own = self._own_evidence()
        for start in range(0, self.size, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            too_far = abs(self.days[rows, None] - self.days) > _MOST_DAYS_APART
            judged = (self.likeness[rows] > _JUDGED_LIKENESS) & ~too_far
            within, second = np.triu(judged, start + 1).nonzero()
            if len(within):
                first = within + start
                evidence = self._shared_evidence(rows, first, second, cosines)
                for name, values in own.items():
                    evidence |= _low_and_high(name, values[first], values[second])
                yield first, second, evidence

    def _read_terms(
        self, profiles: Sequence[Profile], arrays: Mapping[str, np.ndarray], lexicon: Lexicon | None
    ) -> None:
        ids, columns = np.unique(np.concatenate([p.terms for p in profiles]), return_inverse=True)
        rows = np.repeat(np.arange(self.size), [len(each.terms) for each in profiles])
        mentions = np.concatenate([each.mentions for each in profiles]).astype(np.float32)
        flags = np.concatenate([each.roles for each in profiles])
        has = {role: flags & role.value > 0 for role in Role}
        weights = mentions * (lexicon.rarity(ids)[columns] if lexicon else _USUAL_RARITY)
        # How the articles here write a word counts for more than how older news did.
        votes = np.bincount(columns, has[Role.NAME] * 1.0 - has[Role.PLAIN])
        if lexicon:
            votes = votes + lexicon.is_name(ids) - 0.5
        names = (votes > 0)[columns] & has[Role.WORD] & ~has[Role.NUMBER]

        def matrix(kept: np.ndarray, values: np.ndarray) -> sparse.csr_array:
            starts = rows[kept].searchsorted(np.arange(self.size + 1))
            return sparse.csr_array((values[kept], columns[kept], starts), (self.size, len(ids)))

        self._weights = {
            "words": matrix(has[Role.WORD], weights),
            "headline": matrix(has[Role.HEADLINE], weights),
            "lead": matrix(has[Role.LEAD], weights),
            "names": matrix(names, weights),
            "lead_names": matrix(names & has[Role.LEAD], weights),
            "headline_names": matrix(names & has[Role.HEADLINE], weights),
            "deeds": matrix(~names & has[Role.LEAD], weights),
            "phrases": matrix(has[Role.PHRASE], np.ones_like(mentions)),
            "numbers": matrix(has[Role.NUMBER], weights),
            "subject": matrix(has[Role.SUBJECT], weights),
            "countries": matrix(has[Role.COUNTRY], mentions * _USUAL_RARITY),
            "regions": matrix(has[Role.REGION], mentions * _USUAL_RARITY),
            "fragments": matrix(has[Role.FRAGMENT], mentions),
        }
        self._words_and_phrases = self._weights["lead"].sign(), self._weights["phrases"]
        self._totals = {part: each.sum(axis=1) for part, each in self._weights.items()}
        self._units = {part: _unit_rows(each) for part, each in self._weights.items()}
        self._has = matrix(~has[Role.CUE], np.ones_like(mentions))
        for genre in GENRES:
            cues = look_up(arrays[f"{genre}.terms"], arrays[f"{genre}.cues"], ids, 0)
            self._genres[genre] += np.bincount(rows, cues[columns], self.size)

    def _shared_evidence(
        self,
        rows: slice,
        first: np.ndarray,
        second: np.ndarray,
        cosines: dict[str, sparse.csr_array],
    ) -> Columns:
        cells = first - rows.start, second

        def products(ours: sparse.csr_array, theirs: sparse.csr_array) -> np.ndarray:
            """Of the first's row in `ours` with the second's in `theirs`, and the other way."""
            if self.size <= _ROWS_AT_ONCE:
                table = (ours @ theirs.T).toarray()
                return np.stack([table[first, second], table[second, first]])
            ways = [(ours, theirs)] if ours is theirs else [(ours, theirs), (theirs, ours)]
            return np.stack([(a[rows] @ b.T).toarray()[cells] for a, b in ways])

        evidence = {part: products(each, each)[0] for part, each in cosines.items()}
        evidence["meaning"] = (self.meaning[rows] @ self.meaning.T)[cells]
        evidence["deed"] = (self.deed[rows] @ self.deed.T)[cells]
        evidence["shared_lead"] = np.log1p(
            products(*[self._weights["lead"]] * 2)[0] / _USUAL_RARITY**2
        )
        # A name is one run of shared words, however many it has. Reports of one event share more.
        words, phrases = (products(each, each)[0] for each in self._words_and_phrases)
        evidence["shared_runs"] = np.log1p((words - phrases).clip(0))
        evidence["shared_phrases"] = np.log1p(phrases)
        # How much of what one leads with the other mentions at all, and how much it lacks.
        for part in _SOUGHT:
            weights, totals = self._weights[part], self._totals[part]
            found = products(weights, self._has)
            whole = np.stack([totals[first], totals[second]])
            evidence |= _low_and_high(f"{part}_found", *(found / (whole + 1)))
            evidence |= _low_and_high(f"{part}_lacking", *np.log1p((whole - found) / _USUAL_RARITY))
        days = np.nan_to_num(abs(self.days[first] - self.days[second]), nan=_USUAL_DAYS_APART)
        groups = min(self._rough.max() + 1, _MOST_COUNTED_GROUPS)
        return evidence | {
            "time_apart": np.log1p(4 * days),
            "same_outlet": self.outlets[first] == self.outlets[second],
            "multilingual": np.full(len(first), self.multilingual),
            "groups": np.full(len(first), np.log(groups)),
        }

    def _own_evidence(self) -> Columns:
        articles, means = np.arange(self.size), self._means
        to_groups = (means @ self.likeness).T
        # A round-up holds the headlines of two groups that have nothing to do with each other.
        headlines = sparse.diags_array(1 / (self._totals["headline"] + 2 * _USUAL_RARITY))
        told = (self._has @ (means @ headlines @ self._weights["headline"]).T).toarray()
        alone = np.bincount(self._rough)[self._rough] == 1
        told[articles[alone], self._rough[alone]] = 0
        unrelated = (means @ to_groups < _UNRELATED_LIKENESS)[told.argmax(axis=1)]

        # It is also like articles that are nothing like its nearest neighbour.
        others = self.likeness.clip(0)
        np.fill_diagonal(others, 0)
        bridge = (others - 2 * self.likeness[others.argmax(axis=1)].clip(0)).max(axis=1).clip(0)

        to_groups[articles, self._rough] = 0
        rivals = -np.sort(-np.pad(to_groups, ((0, 0), (0, _RIVALS))), axis=1)
        return {
            "length": np.log1p(np.diff(self._weights["words"].indptr)),
            "nearest_rival": rivals[:, 0],
            "near_rivals": rivals[:, 1:5].mean(axis=1),
            "far_rivals": rivals[:, 5:_RIVALS].mean(axis=1),
            "bridge": bridge,
            "second_event": (told * unrelated).max(axis=1),
            **{f"{genre}_cues": logits for genre, logits in self._genres.items()},
        }
