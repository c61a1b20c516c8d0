"""The kinds of cut that leave each remaining word in the role that it had."""

from collections.abc import Collection

import numpy as np

from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.parse import CLAUSE_OPENERS, DASHES, Parse
from newsloom.models.text.words import stem

_FREE_PREPOSITIONS = lexicon.PREPOSITIONS - {"of", "than", "per"}
_FINITE = lexicon.AUXILIARIES - {"be", "been", "being", "have", "do"}
_ENDS_PHRASE = frozenset(["it", "him", "them", "her", "us", "off", ")", "%", '"', "”", "''"])
_OPENS_CLAUSE = CLAUSE_OPENERS | lexicon.NEEDS_CLAUSE | lexicon.PRONOUNS | lexicon.SPEECH | {"and", ";", ":"}


def before(flag: np.ndarray) -> np.ndarray:
    """Whether the token before each place has the flag."""
    return np.concatenate([[False], flag[:-1]])


def after(flag: np.ndarray) -> np.ndarray:
    return np.concatenate([flag[1:], [False]])


def cut(first: np.ndarray, following: np.ndarray) -> np.ndarray:
    """[start, stop]: the cut's first token has one flag, and the token after the cut the other."""
    return first[:, None] & following


def without(flag: np.ndarray) -> np.ndarray:
    """[start, stop]: no token of the cut has the flag."""
    count = before(flag).cumsum()
    return count[:, None] == count


class Shapes:
    """Flags have a place for each token and one for the end."""

    def __init__(self, parse: Parse) -> None:
        self._keys = parse.keys[: parse.size + 1]
        flags = (parse.plain, parse.name, parse.time, parse.pause, parse.verb, parse.maybe_verb, parse.gerund)
        self.plain, self.name, self.time, self.pause, self.verb, self.maybe_verb, self.gerund = (
            np.array(flags)[:, : parse.size + 1]
        )
        self.comma, self.owner = self._among({","}), self._among({"'s", "'", "’"})
        self.determiner, self.pronoun = self._among(lexicon.DETERMINERS), self._among(lexicon.PRONOUNS)
        self.relative, self.preposition = self._among(lexicon.RELATIVES), self._among(_FREE_PREPOSITIONS)
        self.subordinator, self.finite = self._among(lexicon.SUBORDINATORS), self._among(_FINITE)
        self.joiner, self.light = self._among({"and", "but", "yet", "so"}), self._among(lexicon.LIGHT_ADVERBS)
        self.forwards = ~np.tri(len(self._keys), dtype=bool)
        self.noun = self.plain & ~(self.verb | self.time | self.light)
        self.verbless = without(self.maybe_verb)
        # Whether any verb comes before each place, and whether the clause open there has had one.
        self.past_verb = ~self.verbless[0]
        opened = self._among(lexicon.NEEDS_CLAUSE) & ~after(self._among(lexicon.TIME_UNITS))
        self.stated = (without(opened) & ~self.verbless & self.forwards).any(axis=0)
        self.tail_starts = self._tail_starts()

    def attachable(self) -> np.ndarray:
        """[start, stop]: whether that cut is of a kind that is known to be safe."""
        adverbs, titles, modifiers = self._adverbs(), self._titles(), self._modifiers()
        closed, open_ended = self._asides()
        loose = ((adverbs | self._settings() | closed) & self.forwards).astype(np.float32)
        that = self._among({"that"}) & before(self._among(lexicon.SPEECH) | self.time)
        bare_that = np.eye(len(that), k=1, dtype=bool) & that[:, None] & ~self.maybe_verb
        cuts = (loose + loose @ (loose + bare_that) > 0) | bare_that | open_ended
        cuts |= titles | modifiers | self._descriptions()
        cuts[0] = self._openings(titles, modifiers)
        cuts[:, -1] = self._endings()
        return cuts

    def _adverbs(self) -> np.ndarray:
        """He [also] left [Monday] for Rome."""
        governed = self.time | self.preposition | self.subordinator | self._among({"of", "the"})
        free = ~(self.time | self.owner) & ~(before(self.time) & self.noun & ~self.maybe_verb & ~self.name)
        return without(~(self.light | self.time)) & cut(~before(governed), free)

    def _modifiers(self) -> np.ndarray:
        """A [young Texas] man. The head of the phrase stays: not "the Smith [aide] resigned"."""
        shape = without(~(self.noun | self.time | self.owner)) & cut(~self.owner, self.noun)
        shape &= without((self.gerund & ~before(self.noun)) | self.maybe_verb & ~before(self.noun))
        shape &= ~self.maybe_verb & ~self.gerund
        shape &= ~cut(before(self.noun), ~after(~self.noun) | before(self.gerund))
        return shape & ((without(self.owner) & ~before(self.name)[:, None]) | self.name)

    def _titles(self) -> np.ndarray:
        """[The club's coach and founder] Ann Lee."""
        inner = self.noun | self.owner | self.determiner | self._among({"and", "of", "-"})
        role = self.noun & (~self.name | self._among(lexicon.ROLES) | before(self._among({"of"})))
        role &= ~self.maybe_verb & ~self.gerund & ~before(self._among(lexicon.PLURALS))
        starts = (self.noun | self.determiner) & ~before(self.noun | self.determiner | self.owner)
        return without(~inner) & cut(starts, self.name & before(role))

    def _asides(self) -> tuple[np.ndarray, np.ndarray]:
        """Lee[, who is 40,] resigned. Lee resigned[, citing ill health], police said."""
        dash = self._among(DASHES)
        clause = after(self.name | self.pronoun | self.determiner | self.joiner) & self.past_verb
        aside = self.verbless | ~clause[:, None]
        resumes = self.verb | self.preposition | self._among({"that"}) | (self.joiner & after(self.verb))
        resumes_subject = self.maybe_verb | self.time | self.light | (self.plain & ~self.name & ~self.gerund & after(self.determiner | self.preposition))
        paired = cut(self.comma, before(self.comma)) | cut(dash, before(dash))
        closed = paired & (resumes | cut(~self.past_verb, resumes_subject))
        closed &= ~np.eye(len(dash), k=1, dtype=bool) & aside
        closed |= cut(self._among({"(", "["}), before(self._among({")", "]"})))
        # What follows must not be left describing the wrong thing.
        describes = after(self.relative | self.gerund | self.verb) & ~after(self._among(lexicon.SPEECH))
        tail = self.stated & self.past_verb & self.tail_starts
        return closed, cut(tail, self.comma & ~describes & self._attributes()) | (
            aside & cut(self.comma, self.comma & after(self.joiner | self.subordinator))
        )

    def _descriptions(self) -> np.ndarray:
        """A man [from Leeds] was held. But "prices in Spain fell" is not "prices fell" at large."""
        opener = self._among({"a", "an"}) | self._among(lexicon.NUMBER_WORDS)
        indefinite = (before(opener)[:, None] & without(~self.noun) & self.forwards).any(axis=0)
        starts = (self.preposition | self.relative | self.gerund | self.verb) & ~self.finite
        subject = indefinite & ~self.past_verb
        shape = cut(starts & subject, self.verb & before(self.plain & ~self.verb))
        shape &= self.finite | (self.verbless & without(self.gerund))
        later_clause = (self.relative & ~subject) | self.subordinator | self._among(lexicon.SPEECH)
        return shape & without(self.pause | later_clause)

    def _settings(self) -> np.ndarray:
        """He was arrested [in Leeds] for fraud."""
        place = self._among(lexicon.PLACE_PREPOSITIONS)
        ends_clause = self.subordinator | self.comma | self.time | self._among({"in", "at", "near"})
        resumes = before(self.plain & ~self.time) & ends_clause
        resumes |= before(self.name | self.time) & (self.preposition | self.subordinator | self.comma)
        resumes |= before(self.time) & (
            self.maybe_verb | self.determiner | self.pronoun | self.joiner | self._among({"that"})
        )
        shape = cut(place, resumes) & without(self.pause | self.verb | self.gerund | self.relative)
        return shape & (self.past_verb[:, None] | without(self.noun))

    def _openings(self, titles: np.ndarray, modifiers: np.ndarray) -> np.ndarray:
        """[After a long day,] [coach] Lee left. For each stop, whether a sentence can start there."""
        fronted = self.preposition | self.subordinator | self.light | self.time | self.gerund
        fronted |= self.verb | self.joiner | self._among({"once"})
        subject = self.determiner | self.pronoun | self.noun
        # Not the "Texas," of "In Paris, Texas, police ...".
        leftover = before(before(self.name | self.time)) & (after(self.comma) | after(after(self.comma)))
        starts = before(self.comma) & (subject | self.preposition) & ~leftover & ~self.gerund & fronted[0]
        starts |= self.preposition[0] & self.verbless[0] & before(self.time) & subject
        starts |= before(self.joiner & before(self.comma)) & self.past_verb & (self.determiner | self.name)
        dash = self._among(DASHES)
        starts |= without(~(self.light | self.joiner | self.time | dash))[0] & subject & ~self.owner
        starts[0] = True
        starts |= (titles & starts[:, None] & self.forwards).any(axis=0)
        starts |= modifiers[0] & (self.name | without(self.name | self.owner)[0])
        dangles = self.pronoun & ~without(self.name & ~self.time)[0]
        return starts & ~self.maybe_verb & ~dangles & ~self.verbless[:, -1]

    def _endings(self) -> np.ndarray:
        """Lee left [after the vote]. For each start, whether the sentence can end before it."""
        # The rest must not hold the verb of a subject that stays.
        orphaned = (without(self._among(_OPENS_CLAUSE)) & self.forwards & self.finite).any(axis=1)
        resumed = before(self.comma) & (self.finite | (self.verb & ~after(self.preposition)))
        first_comma = int(self.comma.argmax())
        leads_in = self.subordinator[0] or self._keys[0] in lexicon.NEEDS_CLAUSE
        if self.comma.any() and (leads_in or not self.past_verb[first_comma]):
            orphaned |= ~without(resumed & ~self._among(lexicon.SPEECH))[:, -1]
            orphaned |= self.verbless[first_comma] | ~self.forwards[first_comma]
        return self.tail_starts & self.stated & ~orphaned

    def _tail_starts(self) -> np.ndarray:
        """Where a phrase starts that the words before it can do without."""
        governs = np.array([stem(key) in lexicon.NEEDS_INFINITIVE for key in self._keys])
        starts = self.preposition & ~(self._among({"to"}) & before(governs))
        # Not the comma of "a big, red car".
        listed = after(self.noun & ~self.name & ~self.gerund) & self.comma & before(~self.name)
        starts |= (self.pause & ~self._among({")"}) & ~listed) | self.subordinator | self.light
        starts |= self.time & ~before(self.time)
        starts |= self._among({"early", "late", "earlier", "later", "just", "shortly"}) & after(self.preposition | self.subordinator)
        described = self.gerund | (self.relative & ~before(self._among(lexicon.SPEECH)))
        starts |= before(self.noun) & (described | (self.verb & ~self.finite & after(self.preposition)))
        starts |= self.joiner & after(self.maybe_verb | self.pronoun | self.light | self.gerund)
        incomplete = self._among(lexicon.NEEDS_MORE) | self._among(lexicon.QUALIFIERS) | self.light
        incomplete |= self.gerund & before(self.preposition | self.comma | self.joiner)
        return starts & before((self.plain & ~incomplete) | self._among(_ENDS_PHRASE))

    def _attributes(self) -> np.ndarray:
        """Whether the piece after each place is the last, and names who said all this."""
        speech = self._among(lexicon.SPEECH) | self._among({"according"})
        last = after(without(self.comma)[:, -1])
        return last & ~without(speech)[:, -1] & after(~(self.gerund | self.relative) | speech)

    def _among(self, words: Collection[str]) -> np.ndarray:
        return np.array([key in words for key in self._keys])
