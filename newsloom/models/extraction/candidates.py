"""The shortlisted lines of a story, and all that is known of them before any is chosen."""

from collections.abc import Sequence
from itertools import compress, repeat

import numpy as np

from newsloom.lexical.vocabulary import SPEECH_VERBS
from newsloom.lexical.words import CLOSING_QUOTES, OPENING_QUOTES, stem
from newsloom.models.extraction.corrections import (
    find_corrections,
    find_follow_ups,
    find_outcomes,
    gives_latest_toll,
    preview_chances,
    raised_elsewhere,
    recalls_old_figure,
    rival_tolls,
)
from newsloom.models.extraction.events import EventReader, Events
from newsloom.models.extraction.leaning import is_bound, is_outlets_voice, needs_its_article
from newsloom.models.extraction.salience import Rates
from newsloom.models.extraction.story import Terms
from newsloom.models.text.analysis import AnalysedSentence
from newsloom.models.text.facts import FactJudge, Relations, memberships, read_statement
from newsloom.models.text.mentions import Cast, Mention, cast_of
from newsloom.models.text.plans import has_expired, its_today, read_tenses
from newsloom.models.text.roots import roots_of

# An article that corrects another does so in its first sentences.
PROMINENT = 3
_SAYS = frozenset(map(stem, (*SPEECH_VERBS["en"], *SPEECH_VERBS["zh"])))
# After these, a noun is taken as known to the reader.
_POINTERS = frozenset({"the", "this", "these", "that", "those", "such", "该", "这", "此", "上述"})


class Candidates:
    """Every array has an entry, a row or a column for each of `lines`."""

    def __init__(
        self, rates: Rates, lines: Sequence[int], judge: FactJudge, events: EventReader | None
    ) -> None:
        self.rates, self.story = rates, rates.signals.story
        story = self.story
        self.lines = np.array(lines)
        self.texts = [story.texts[line] for line in lines]
        self.article, self.source = story.article[lines], story.source[lines]
        self.index = np.array([story.lines[line].index for line in lines])
        self.printed = [story.printed(story.lines[line].sentence).text for line in lines]
        self.changed = np.not_equal(self.printed, self.texts)
        self.half_quoted = np.array([_is_half_quoted(story.lines[line].analysed) for line in lines])
        self.bound, self.homebound, self.outlets_voice = (
            np.array(list(map(test, self.texts)))
            for test in (is_bound, needs_its_article, is_outlets_voice)
        )
        # Outlets that write in different scripts spell foreign names differently too.
        scripts = np.array([story.analyses[each].script or "" for each in self.article])
        self.other_script = np.not_equal.outer(scripts, scripts)
        self.same_article = np.equal.outer(self.article, self.article)
        # How many sentences on the column is from the row, within one article.
        self.steps = -np.subtract.outer(self.index, self.index) * self.same_article
        reports = np.array([story.lines[line].index >= 0 for line in lines])
        self.follows = (
            (np.subtract.outer(lines, lines) == -1) & self.same_article & reports[:, None]
        )

        dates = (story.articles[each].published for each in self.article)
        todays = map(its_today, self.texts, repeat(story.language), dates)
        today = np.array([each.toordinal() if each else np.nan for each in todays])
        self.other_today = np.abs(np.subtract.outer(today, today)) > 0

        self._compare(judge, events)
        self._read_terms()
        self._read_mentions()

    def __len__(self) -> int:
        return len(self.texts)

    def unfit_titles(self, opening: int) -> set[str]:
        """Headlines that were overtaken, or that are about something else."""
        return set(compress(self.headlines, self._unfit_titles[opening]))

    def _compare(self, judge: FactJudge, reader: EventReader | None) -> None:
        """Headlines are judged beside the lines, as evidence of the main news and as titles."""
        story, count = self.story, len(self)
        self.headlines = [headline.text for headline in story.headlines.values()]

        texts = [*self.texts, *self.headlines]
        article = np.array([*self.article, *story.headlines])
        times = story.hours
        relations = judge.compare(texts, texts)
        # The judge knows no dates, and may take an earlier report for the outcome of a later plan.
        plans = np.array([read_statement(text, story.language).looks_ahead for text in texts])
        older = np.greater.outer(times[article], times[article]) & (times[article] > 0)
        relations.overtaken[plans[:, None] & older] = 0
        prominent = np.ones(len(texts), dtype=bool)
        prominent[:count] = story.position[self.lines] < PROMINENT
        events = reader.read(story, texts, article) if reader else Events.single(len(texts))
        # The toll of another disaster corrects nothing.
        comparable = np.not_equal.outer(article, article) & ~events.apart
        corrected = find_corrections(
            texts,
            story.language,
            relations,
            published=times[article],
            prominent=prominent,
            headline=np.append(story.headline[self.lines], [True] * len(self.headlines)) > 0,
            comparable=comparable,
        )
        can_follow = comparable & prominent & np.less_equal.outer(times[article], times[article])
        outcomes = find_outcomes(texts, story.language, relations, can_follow)
        stale = corrected.any(axis=1)
        stale |= raised_elsewhere(texts, story.language, times[article], story.foreign)
        stale |= self._spent_plans(texts, article, outcomes, prominent, events)
        corrected |= outcomes
        own, titles = slice(count), slice(count, None)
        self.relations = Relations(*(matrix[own, own] for matrix in relations))
        self.tells_headline = relations.told[own, titles]
        both = np.minimum(self.tells_headline[:, None], self.tells_headline)
        self.tell_one_headline = both.max(axis=2, initial=0)
        self.told_by_headline = relations.told[titles, own].T
        self.overtaken = stale[own]
        self.stray, self.apart = events.stray[own], events.apart[own, own]
        self.outsider, self.misread = events.outsider[own], events.misread[own, own]
        self.company = events.company[own]
        self._unfit_titles = (events.apart | events.misread | events.outsider | stale)[own, titles]
        self.corrects = corrected[prominent, own].any(axis=0) & ~self.overtaken
        self.stale_article = np.isin(self.article, article[stale & prominent])
        leads = np.flatnonzero(story.position[self.lines] == 0)
        previews = preview_chances(
            [texts[each] for each in leads],
            story.language,
            relations.told[np.ix_(leads, leads)],
            times[article[leads]],
        )
        # A headline's present tense hides a plan, so the lead speaks for its whole article.
        previews *= ~story.headline[self.lines[leads]]
        self.preview = (self.same_article[:, leads] * previews).max(axis=1, initial=0)
        can_lead = (story.position[self.lines] == 0) & ~self.overtaken & ~self.stray
        moved = find_follow_ups(self.texts, story.language, times[self.article], can_lead)
        self.moves_on = moved.any(axis=0)
        self.left_behind = self.same_article @ moved.any(axis=1) & ~self.moves_on
        passed = np.isin(article[titles], article[own][moved.any(axis=1)])
        self._unfit_titles |= np.outer(self.moves_on, passed)
        self.recalls_old = np.array(
            [recalls_old_figure(text, story.language) for text in self.texts]
        )
        current = prominent[own] & ~self.overtaken & ~self.stray & (story.sources > 1)
        self.gives_toll = gives_latest_toll(self.texts, story.language, current)
        self.rival_toll = rival_tolls(self.texts, story.language) & ~self.same_article
        later = np.less.outer(times[article], times[article])
        self.doubted = (relations.overtaken * later)[own].max(axis=1)
        self.hours_old = (times.max() - times[self.article]) * (times[self.article] > 0)

    def _spent_plans(
        self,
        texts: Sequence[str],
        article: np.ndarray,
        outcomes: np.ndarray,
        prominent: np.ndarray,
        events: Events,
    ) -> np.ndarray:
        """Plans that were carried out or whose day is over, and the rest of their previews."""
        language = self.story.language
        published = [self.story.articles[each].published for each in article]
        now = max(filter(None, compress(published, ~events.stray)), default=None)
        expired = [
            bool(now and time and has_expired(text, language, time, now))
            for text, time in zip(texts, published, strict=True)
        ]
        spent = np.logical_or(expired, outcomes.any(axis=1))
        for line in np.flatnonzero(np.isin(article, article[spent & prominent])).tolist():
            spent[line] |= bool(read_tenses(texts[line], language).plans)
        return spent

    def _read_terms(self) -> None:
        story, rates = self.story, self.rates
        words, word_ids = self._holdings(story.words)
        pairs, pair_ids = self._holdings(story.pairs)
        self.terms = np.hstack([words, pairs])
        # How many of its words and word pairs a person's summary is expected to share.
        word_worth = -np.expm1(-rates.words) * np.where(story.content, 1, 0.3)
        self.salience = np.concatenate([word_worth[word_ids], -np.expm1(-rates.pairs[pair_ids])])

        content = story.content[word_ids]
        self.content, stem_ids = words[:, content], word_ids[content]
        in_names = story.words.total(story.capital & (story.offset > 0))
        is_name = (in_names > 0) & (story.words.total(~story.capital) == 0)
        self.names = self.content * is_name[stem_ids]
        self.rarity = rates.signals.rarity[stem_ids].astype(np.float32)

        # What its own article's reader had met before the line, and so may be taken as known.
        first_line = np.full((len(story.articles), len(story.words)), len(story.lines))
        np.minimum.at(first_line, (story.article[story.line], story.words.ids), story.line)
        self.given = self.content * (first_line[self.article][:, stem_ids] < self.lines[:, None])
        pointer = np.array([each in _POINTERS for each in story.stems], dtype=bool)[story.words.ids]
        after_pointer = np.roll(pointer, 1) | np.roll(pointer, 2)
        pointed = Terms(
            story.words.hashes, story.words.ids[after_pointer], np.flatnonzero(after_pointer)
        )
        self.pointed_at = self._holdings(pointed, stem_ids)[0] * self.given
        # "The company did not say" and "the statement said" need their noun, given before or not.
        says = np.array([each in _SAYS for each in story.stems], dtype=bool)[story.words.ids]
        is_subject = (
            ((story.offset == 1) | np.roll(says, -1)) & np.roll(pointer, 1) & ~story.capital
        )
        subjects = Terms(
            story.words.hashes, story.words.ids[is_subject], np.flatnonzero(is_subject)
        )
        self.definite_subject = self._holdings(subjects, stem_ids)[0]

        self.roots, _ = memberships([roots_of(text, story.language) for text in self.texts])
        numbers = [read_statement(text, story.language).numbers for text in self.texts]
        self.numbers, _ = memberships([[n.value for n in each if n.value > 2] for each in numbers])

    def _holdings(
        self, terms: Terms, ids: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which candidate holds which term, and the id of the term in each column."""
        line = self.story.line[terms.at]
        among = _marked(self.lines, len(self.story.lines))[line]
        if ids is None:
            ids = _marked(terms.ids[among], len(terms)).nonzero()[0]
        among &= _marked(ids, len(terms))[terms.ids]
        matrix = np.zeros((len(self), len(ids)), np.float32)
        matrix[self.lines.searchsorted(line[among]), ids.searchsorted(terms.ids[among])] = 1
        return matrix, ids

    def _read_mentions(self) -> None:
        story = self.story
        casts: dict[int, Cast] = {}
        self.mentions: list[Mention] = []
        owners = []
        for number, article in enumerate(self.article.tolist()):
            line = story.lines[self.lines[number]]
            if line.index > 0 and not line.sentence.fused:
                if article not in casts:
                    casts[article] = cast_of(story.analyses[article])
                for mention in casts[article].mentions(line.index):
                    self.mentions.append(mention)
                    owners.append(number)
        # Each has a row for every candidate, and a column for every mention.
        shape = len(self), len(self.mentions)
        self.makes_mention = np.equal.outer(np.arange(len(self)), owners).reshape(shape)
        self.introduces, self.misleads = np.zeros((2, *shape), dtype=bool)
        seen: dict[tuple[str, str], int] = {}
        for column, mention in enumerate(self.mentions):
            first = seen.setdefault((mention.introduction.name, mention.introduction.full), column)
            if first == column:
                self.introduces[:, column] = list(map(mention.is_introduced_by, self.texts))
                self.misleads[:, column] = list(map(mention.is_misled_by, self.texts))
            else:
                self.introduces[:, column] = self.introduces[:, first]
                self.misleads[:, column] = self.misleads[:, first]


def _marked(places: np.ndarray, size: int) -> np.ndarray:
    marks = np.zeros(size, dtype=bool)
    marks[places] = True
    return marks


def _is_half_quoted(sentence: AnalysedSentence) -> bool:
    """It starts inside a quotation, or leaves one open."""
    marks = sum(token in OPENING_QUOTES or token in CLOSING_QUOTES for token in sentence.tokens)
    return sentence.mid_quotation or marks % 2 == 1
