"""The class of each word of an English sentence, from closed lists, endings and neighbours."""

import re
from collections.abc import Collection, Sequence

from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.tokens import Token

DASHES = frozenset(["--", "---", "—", "–", "-", "_"])
CLAUSE_OPENERS = lexicon.SUBORDINATORS | lexicon.RELATIVES | {"but"}
_PAUSES = DASHES | {",", ";", ":", "(", ")"}
_BEFORE_NOUN = lexicon.DETERMINERS | lexicon.PREPOSITIONS - {"to"} | {"'s", "no"}
_GRAMMAR = (
    CLAUSE_OPENERS
    | _BEFORE_NOUN
    | lexicon.COORDINATORS
    | lexicon.PRONOUNS
    | lexicon.AUXILIARIES
    | lexicon.NEEDS_CLAUSE
    | {"to", "not", "whether"}
)
_ACRONYMS = frozenset(["US", "IT", "WHO"])
_CONTRACTION = re.compile(r".*(?:n't|'re|'ve|'ll|'d|'m)$")
_YEAR = re.compile(r"(?:19|20)\d\d$")
_CLOCK = re.compile(r"[\d:.]*[ap]\.?m\.?$")


class Parse:
    """Each list has a flag for every token, and padding that also answers for index -1 and -2."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        places, no = range(self.size), [False] * 3
        self.keys = [t.text if t.text in _ACRONYMS else t.key for t in tokens] + [""] * 3
        self.pause = [key in _PAUSES or not key for key in self.keys]
        # A word that is not part of the grammar.
        self.plain = [tokens[n].is_word and self.keys[n] not in _GRAMMAR for n in places] + no
        self.name = [*map(self._is_name, places), *no]
        self.time = [*map(self._is_time, places), *no]
        self.number = [*map(self._is_number, places), *no]
        # An auxiliary, or a past form that is not an adjective.
        self.verb = [*map(self._is_verb, places), *no]
        # Those, and present forms, which may be nouns after all.
        self.maybe_verb = [self.verb[n] or self._is_present(n) for n in places] + no
        self.gerund = [*map(self._is_gerund, places), *no]

    def is_negation(self, index: int) -> bool:
        key = self.keys[index]
        return (key in lexicon.NEGATIONS or key.endswith("n't")) and not self.inside_name(index)

    def is_hedge(self, index: int) -> bool:
        return self.keys[index] in lexicon.HEDGES and not self.inside_name(index)

    def is_denial(self, index: int) -> bool:
        return self.is_negation(index) or self.keys[index] in lexicon.DENIALS

    def is_doubt(self, index: int) -> bool:
        """A hedge or condition on whether something happens at all, not on how much."""
        key = self.keys[index]
        doubts = self.is_hedge(index) and key not in lexicon.DEGREES and key != "would"
        return doubts or key in ("if", "unless", "alleged")

    def inside_name(self, index: int) -> bool:
        """Whether a word owes its capital to a name, as in "Theresa May", not to its place."""
        return index > 0 and self.tokens[index].tag == "title" and self.tokens[index - 1].is_word

    def pause_before(self, index: int) -> int:
        """The first token after the last pause."""
        return next(n for n in range(index, -1, -1) if self.pause[n - 1])

    def pause_after(self, index: int) -> int:
        return min(self.pause.index(True, index + 1), self.size)

    def clause_end(self, index: int, openers: Collection[str]) -> int:
        ends = (n for n in range(index, self.size) if self.pause[n] or self.keys[n] in openers)
        return next(ends, self.size)

    def phrase_end(self, index: int) -> int:
        """The end of the noun phrase that starts here."""
        stop = min(index + (self.keys[index] in lexicon.DETERMINERS) + 1, self.size)
        while self.plain[stop] and not (self.verb[stop] or self.time[stop]):
            stop += 1
        return stop

    def _is_name(self, index: int) -> bool:
        token, key = self.tokens[index], self.keys[index]
        if key in lexicon.DAYS or (key in lexicon.MONTHS and self.keys[index + 1][:1].isdigit()):
            return False
        if index == 0 and token.tag == "title":
            # A first word has its capital whatever it is.
            follows = self.size > 1 and self.tokens[1].tag in ("title", "upper")
            return follows and self.plain[0] and key not in lexicon.LIGHT_ADVERBS
        return token.tag in ("title", "upper", "mixed") and key not in ("i", "the", "a")

    def _is_time(self, index: int) -> bool:
        earlier, before, key, after = (self.keys[index + shift] for shift in (-2, -1, 0, 1))
        if key in lexicon.TIME_MODIFIERS:
            timed = after in lexicon.TIME_UNITS or after in lexicon.TIMES
            return (timed or after in lexicon.TIME_MODIFIERS) and before != "the"
        if key in lexicon.TIME_UNITS:
            return (before in lexicon.TIME_MODIFIERS and earlier != "the") or before in lexicon.TIMES
        if key in lexicon.MONTHS:
            in_name = self.name[index] and (self.name[index - 1] or self.name[index + 1])
            return self.tokens[index].tag == "title" and not in_name
        if key[0].isdigit():
            dated = before in lexicon.MONTHS or (before == "in" and _YEAR.match(key))
            return bool(dated or _CLOCK.match(key) or _CLOCK.match(after))
        return key in lexicon.TIMES or (before[:1].isdigit() and bool(_CLOCK.match(key)))

    def _is_number(self, index: int) -> bool:
        counts = self.tokens[index].tag == "number" or self.keys[index] in lexicon.NUMBER_WORDS
        return counts and not self.time[index]

    def _is_verb(self, index: int) -> bool:
        key = self.keys[index]
        if self.name[index] or not self.tokens[index].is_word:
            return False
        if key in lexicon.AUXILIARIES or ("'" in key and _CONTRACTION.match(key)):
            return True
        regular = key.endswith("ed") and key not in lexicon.NOT_VERBS and "-" not in key
        adjective = index == 0 or self.keys[index - 1] in _BEFORE_NOUN - {"'s"}
        return (regular or key in lexicon.IRREGULAR_VERBS) and not (adjective and self.plain[index + 1])

    def _is_present(self, index: int) -> bool:
        key, before = self.keys[index], self.keys[index - 1]
        if key == "'s":
            return before in lexicon.PRONOUNS or before == "that"
        if index == 0 or self.name[index] or before in _BEFORE_NOUN or before == "to":
            return False
        if key in lexicon.VERBS:
            return before.endswith("s") or before in lexicon.PLURALS or self.name[index - 1]
        forms = (key[:-1], key[:-2], key[:-3] + "y")
        return key.endswith("s") and not (lexicon.VERBS.isdisjoint(forms) or self.number[index - 1])

    def _is_gerund(self, index: int) -> bool:
        key = self.keys[index]
        adjective = self.keys[index - 1] in lexicon.DETERMINERS
        return key.endswith("ing") and not (key in lexicon.NOT_PARTICIPLES or self.name[index] or adjective)
