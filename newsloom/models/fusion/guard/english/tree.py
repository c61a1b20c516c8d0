"""A parsed English sentence, and the questions that the guard asks of it."""

import re
from collections.abc import Collection, Iterator, Sequence

from newsloom.models.fusion.guard.bonds import MARKS
from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.parser import DASHES, parse
from newsloom.models.fusion.tokens import Token
from newsloom.models.text.words import stem

PAUSES = DASHES | {","}
SUBJECTS = frozenset(["nsubj", "nsubjpass", "csubj", "expl"])
_ACRONYMS = frozenset(["US", "IT", "WHO"])
_CLOCK = re.compile(r"[\d:.]*[ap]\.?m\.?$")
_DAY_OF_MONTH = re.compile(r"\d\d?(?:st|nd|rd|th)?$")


class Tree:
    """A word is its index. `keys` is padded, so that it answers for a word's neighbours too."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.keys = [t.text if t.text in _ACRONYMS else t.key for t in tokens] + [""] * 2
        self.stems = [stem(key) for key in self.keys]
        self.heads, self.roles, self.tags, self.chances = parse(tokens)
        # Pauses, brackets and quotation marks belong to no phrase.
        self.words = [n for n in range(self.size) if not self.is_mark(n)]
        self._times = set(filter(self._tells_time, self.words))
        self._names = set(filter(self._looks_like_name, self.words))
        self.root = next(n for n, head in enumerate(self.heads) if head == n)
        self.children: list[list[int]] = [[] for _ in tokens]
        self.members: list[list[int]] = [[] for _ in tokens]
        for word in self.words:
            if word != self.root:
                self.children[self.heads[word]].append(word)
            for above in (word, *self.ancestors(word)):
                self.members[above].append(word)

    def is_mark(self, word: int) -> bool:
        key = self.keys[word]
        return (key in PAUSES or key in MARKS) and self.tags[word] != "POS"

    def ancestors(self, word: int) -> Iterator[int]:
        while word != self.root:
            word = self.heads[word]
            yield word

    def span(self, word: int) -> range:
        """The word with all that depends on it."""
        members = self.members[word] or [word]
        return range(members[0], members[-1] + 1)

    def child(self, word: int, roles: Collection[str]) -> int | None:
        return next((n for n in self.children[word] if self.roles[n] in roles), None)

    def has(self, word: int, *roles: str) -> bool:
        return self.child(word, roles) is not None

    def keys_of(self, word: int, *roles: str) -> set[str]:
        return {self.keys[n] for n in self.children[word] if self.roles[n] in roles}

    def clause_of(self, word: int) -> int:
        """The verb of the nearest clause."""
        above = (word, *self.ancestors(word))
        auxiliary = ("aux", "auxpass", "amod")
        verbs = (n for n in above if self.is_verb(n) and self.roles[n] not in auxiliary)
        return next(verbs, self.root)

    def pause_after(self, word: int) -> int:
        return next((n for n in range(word + 1, self.size) if self.keys[n] in PAUSES), self.size)

    def is_set_off(self, word: int) -> bool:
        """Whether a pause parts the phrase from the word that it depends on."""
        span = self.span(word)
        if word < self.heads[word]:
            return self.keys[span.stop] in PAUSES
        return self.keys[span.start - 1] in PAUSES

    def is_verb(self, word: int) -> bool:
        return self.tags[word].startswith(("VB", "MD"))

    def is_noun(self, word: int) -> bool:
        return self.tags[word].startswith("NN")

    def is_name(self, word: int) -> bool:
        return word in self._names

    def is_number(self, word: int) -> bool:
        counts = self.tokens[word].tag == "number" or self.keys[word] in lexicon.NUMBER_WORDS
        return counts and not self.is_time(word) and not self.keys[word].endswith("-old")

    def is_time(self, word: int) -> bool:
        return word in self._times

    def is_event(self, verb: int) -> bool:
        """Whether a clause tells of one occasion, and not of how things are as a rule."""
        helpers = self.keys_of(verb, "aux", "auxpass")
        if self.keys[verb] in lexicon.BE or not helpers.isdisjoint(lexicon.RULE_MODALS):
            return False
        if self.tags[verb] == "VBN":
            return "being" in helpers or helpers.isdisjoint(("is", "are"))
        if self.tags[verb] not in ("VBZ", "VBP") or self.is_speech(verb):
            return True
        # Headlines tell of what someone did in the present tense.
        subject = self.child(verb, SUBJECTS)
        return subject is not None and self.is_name(subject) and self.has(verb, "dobj")

    def is_speech(self, word: int) -> bool:
        return self.stems[word] in lexicon.SPEECH and self.is_verb(word)

    def _looks_like_name(self, word: int) -> bool:
        if self.is_time(word):
            return False
        shape, tag = self.tokens[word].tag, self.tags[word]
        if word == self.words[0] and shape == "title":
            return tag.startswith("NNP")  # A first word has its capital whatever it is.
        return shape in ("title", "upper", "mixed") and tag not in ("DT", "PRP")

    def _tells_time(self, word: int) -> bool:
        """A day, a time of day or a part of either."""
        before, key, after = self.keys[word - 1], self.keys[word], self.keys[word + 1]
        if key in lexicon.MONTHS:
            return bool(_DAY_OF_MONTH.match(after) or _DAY_OF_MONTH.match(before))
        if key[0].isdigit():
            dated = _DAY_OF_MONTH.match(key) and not lexicon.MONTHS.isdisjoint((before, after))
            return bool(dated or _CLOCK.match(key) or _CLOCK.match(after))
        return key in lexicon.TIMES or bool(before[:1].isdigit() and _CLOCK.match(key))
