"""Whom a reader takes a pronoun for, and whether the sources say the same of that person.

A sentence with "he" follows from its source whoever stands in the sentence before it. So the
pronouns of the brief and of the articles are replaced by what they point at, and the sentence is
checked again.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from newsloom.lexical.vocabulary import MONTHS, PRONOUNS, SPEECH_VERBS, WEEKDAYS
from newsloom.lexical.words import lower_words
from newsloom.models.fusion.networks.parser import Parser
from newsloom.models.fusion.tokens import Token, tokenize
from newsloom.models.writer.check import Entails, check

# How many sentences back a reader looks.
_REACH = 3
_HUMAN = 0.97
_SUBJECTS = ("nsubj", "nsubjpass")
_ARGUMENTS = (*_SUBJECTS, "dobj")
# These words describe or extend another noun, and bring in nobody new.
_DEPENDENT = ("compound", "appos", "attr", "oprd", "nmod", "amod", "npadvmod")
_OF_PLACE = ("in", "near", "off", "across", "outside", "into")
_CALENDAR = (*WEEKDAYS["en"], *MONTHS)
_SEXES = {"he": "man", "she": "woman"}
_THIRD_PERSON = (*_SEXES, "it", "they")
_INNER_CAPITAL = re.compile(r"(?<=\w )[A-Z]\w+")
_POSSESSIVE = ("his", "its", "their")


class _Word(NamedTuple):
    """A noun, or a pronoun if it has no `phrase`.

    `phrase` is the whole name, or "the" and the noun. `short` takes a pronoun's place.
    """

    token: Token
    role: str
    speaks: bool
    phrase: str = ""
    short: str = ""
    is_plural: bool = False


class Reading(NamedTuple):
    """A sentence with its pronouns replaced, and for each what it may mean, the likeliest first."""

    text: str
    referents: tuple[tuple[str, ...], ...]


class Pronouns:
    def __init__(self, parser: Parser, entails: Entails) -> None:
        self._parser, self._entails = parser, entails
        self._is_a = cache(lambda phrase, kind: entails(f"I saw {phrase}.", f"I saw a {kind}."))
        self._words = cache(lambda sentence: list(self._read_words(tokenize(sentence, "en"))))

    def read(self, text: str, before: Sequence[str]) -> Reading:
        """`before` are the sentences that its reader has just seen."""
        earlier: list[list[_Word]] = []
        surnames = {word for each in (*before, text) for word in _INNER_CAPITAL.findall(each)}
        for sentence in (*before[-_REACH:], text):
            words = [_as_name(each, surnames) for each in self._words(sentence)]
            nouns, pronouns = self._resolve(words, earlier)
            earlier.append(nouns)
        for (token, role, *_), meant in reversed(pronouns):
            if meant:
                short = meant[0].short + ("'s" if role == "poss" else "")
                short = short[0].upper() + short[1:] if token.text[0].isupper() else short
                text = text[: token.start] + short + text[token.start + len(_bare(token)) :]
        return Reading(text, tuple(tuple(each.short for each in meant) for _, meant in pronouns))

    def agree(self, written: Reading, sources: Sequence[Reading]) -> bool:
        """Whether a sentence that passed the check as it stands also passes as it is read."""
        theirs = [referents for each in sources for referents in each.referents]
        if list(written.referents) == theirs:
            return True
        named = set(lower_words(" ".join(each.text for each in sources), "en"))
        for referents in written.referents:
            # A pronoun that has no clear meaning may only be copied, with the same choices.
            if len(referents) != 1 and referents not in theirs:
                return False
            if referents and not named.issuperset(lower_words(referents[0], "en")[-1:]):
                return False
        return not check(written.text, [each.text for each in sources], self._entails).fault

    def _resolve(
        self, words: Sequence[_Word], earlier: Sequence[Sequence[_Word]]
    ) -> tuple[list[_Word], list[tuple[_Word, list[_Word]]]]:
        """What the sentence mentions, and each pronoun with what it may mean."""
        nouns: list[_Word] = []
        pronouns = []
        for word in words:
            if word.phrase:
                nouns.append(word)
                continue
            own = self._fitting(word, nouns)
            person = PRONOUNS[_bare(word.token)]
            if (person == "it" and nouns) or (person == "they" and own):
                continue  # The cross-encoder has read the whole of this sentence.
            previous = next(filter(None, (self._fitting(word, n) for n in reversed(earlier))), [])
            meant = own or previous
            # In "Reyes praised him", it is someone else. In "In his speech, Reyes", it is Reyes.
            if word.role in ("dobj", "pobj", "dative") or (own and not self._suits(word, own[0])):
                meant = _distinct([*own, *previous])
            elif word.role == "poss" and not meant:
                meant = self._fitting(word, [each for each in words if each.phrase])
            pronouns.append((word, meant))
            nouns += [each._replace(role=word.role, speaks=word.speaks) for each in meant]
        return nouns, pronouns

    def _fitting(self, pronoun: _Word, nouns: Sequence[_Word]) -> list[_Word]:
        """Those of one sentence's nouns that a reader could take the pronoun for."""
        person = PRONOUNS[_bare(pronoun.token)]
        found = [each for each in nouns if each.is_plural == (person == "they")]
        found.sort(key=lambda each: each.role not in _SUBJECTS)
        if person not in _SEXES:
            return _distinct([each for each in found if each.role in _ARGUMENTS])
        found = [each for each in found if self._is_a(each.phrase, "human being") >= _HUMAN]
        # "He said" goes on from the last speaker, and any pronoun from those who act or suffer.
        speakers = [each for each in found if each.speaks and pronoun.speaks]
        foremost = _distinct(speakers or [each for each in found if each.role in _ARGUMENTS])
        if len(foremost) == 1 and self._suits(pronoun, foremost[0]):
            return foremost
        return _distinct(found)

    def _suits(self, pronoun: _Word, noun: _Word) -> bool:
        """The model guesses a sex from a name or a job, so a doubt only widens the choice."""
        return self._is_a(noun.phrase, _SEXES[PRONOUNS[_bare(pronoun.token)]]) > 0.5

    def _read_words(self, tokens: Sequence[Token]) -> Iterator[_Word]:
        if not tokens:
            return
        heads, roles, tags, _ = self._parser.parse(tokens)
        # In "the captain, Carl Brandt," the name stands for both.
        names = {heads[n]: n for n, tag in enumerate(tags) if (tag, roles[n]) == ("NNP", "appos")}
        for place, (token, role) in enumerate(zip(tokens, roles, strict=True)):
            governor = tokens[heads[place]].key
            speaks = role in _SUBJECTS and governor in SPEECH_VERBS["en"]
            if PRONOUNS.get(_bare(token)) in _THIRD_PERSON:
                if "sel" not in token.key and token.tag != "upper":
                    yield _Word(token, "poss" if token.key in _POSSESSIVE else role, speaks)
                continue
            is_date = token.key in _CALENDAR and role not in _ARGUMENTS
            is_setting = is_date or (role == "pobj" and governor in _OF_PLACE)
            if not tags[place].startswith("NN") or role in _DEPENDENT or is_setting:
                continue
            start = last = place if tags[place].startswith("NNP") else names.get(place, place)
            while start and heads[start - 1] == last and roles[start - 1] == "compound":
                start -= 1
            phrase = " ".join(each.text for each in tokens[start : last + 1])
            if tags[last].startswith("NNP"):
                yield _Word(token, role, speaks, phrase, tokens[last].text)
            else:
                described = f"the {phrase.lower()}", f"the {token.key}"
                yield _Word(token, role, speaks, *described, is_plural=tags[last] == "NNS")


def _as_name(word: _Word, surnames: set[str]) -> _Word:
    """At the start of a sentence, the parser may take "Reyes" for a plural."""
    text = word.token.text
    if word.short.startswith("the ") and text in surnames:
        return word._replace(phrase=text, short=text, is_plural=False)
    return word


def _bare(token: Token) -> str:
    """The "he" of "he'd"."""
    return token.key.partition("'")[0]


def _distinct(nouns: Sequence[_Word]) -> list[_Word]:
    """A bare "Reyes" is the Tom Reyes beside him, and Ana Reyes is someone else."""
    kept: list[_Word] = []
    for noun in nouns:
        if not any(k.phrase.endswith(noun.phrase) or noun.phrase.endswith(k.phrase) for k in kept):
            kept.append(noun)
    return kept
