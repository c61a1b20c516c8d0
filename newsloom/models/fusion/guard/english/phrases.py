"""The phrases that an English sentence can do without. What is not listed here stays."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.parser import collocate, collocations
from newsloom.models.fusion.guard.english.tree import SUBJECTS, Tree

_COMPLEMENTS = ("dobj", "attr", "acomp", "xcomp", "oprd", "prep", "agent", "npadvmod", "advmod")
_DESCRIPTION = re.compile(r".*-(?:old|based|born|winning|seeded|ranked|time|known|studded)$")
# A child's age is often what makes the news.
_CHILD = re.compile(r"(?:1[0-7]|\d|[a-z]{3,9})-(?:year|month|week|day)-old")
_YEAR = re.compile(r"(?:1[89]|20)\d\d(?:s|-\d+)?$")


class Force(IntEnum):
    """How far a phrase narrows the statement that it is part of."""

    ASIDE = 0  # Lee[, who is 40,] resigned.
    CIRCUMSTANCE = 1  # Lee resigned [on Monday].
    NARROWING = 2  # Lee resigned [from the board].


class Phrase(NamedTuple):
    span: range
    force: Force


def optional_phrases(tree: Tree) -> Iterator[Phrase]:
    for word in tree.words:
        rule, span = _RULES.get(tree.roles[word]), tree.span(word)
        force = rule(tree, word) if rule and word != tree.root else None
        if force is None or sum(not tree.is_mark(n) for n in span) != len(tree.members[word]):
            continue
        if tree.roles[span[-1]] == "cc" and span[-1] != word:
            continue  # A phrase that ends in "and" was parsed wrongly.
        if _is_measured(tree, span.start):
            continue
        if tree.roles[word] == "conj":  # It takes its "and" with it.
            span = range(max(n for n in tree.children[tree.heads[word]] if n < word), span.stop)
        if force is Force.ASIDE or not (_identifies(tree, word) or _dates(tree, word)):
            yield Phrase(span, force)


def _is_measured(tree: Tree, start: int) -> bool:
    """A day [after the vote], only [because Lee left]: the word before is nothing without it."""
    linked = tree.keys[start] in ("after", "before", "since", "because", "when", "following", "as")
    is_date = tree.keys[start - 2] in ("last", "this", "next")
    return linked and tree.keys[start - 1] in lexicon.BEFORE_LINKS and not is_date


def _preposition(tree: Tree, word: int) -> Force | None:
    key, head = tree.keys[word], tree.heads[word]
    target = tree.child(word, ["pobj", "pcomp"])
    # "..., with crowds waiting outside" is a clause of its own.
    absolute = key == "with" and target is not None and tree.child(target, SUBJECTS) is not None
    if absolute or (key in lexicon.BACKGROUND_PREPOSITIONS and tree.is_set_off(word)):
        return Force.ASIDE if not tree.is_verb(head) or _is_complete(tree, head, word) else None
    if key not in lexicon.FREE_PREPOSITIONS or tree.has(word, "conj") or not tree.children[word]:
        return None
    by_how_much = key == "by" and target is not None and tree.has(target, "nummod") and head < word
    circumstance = by_how_much or _is_day(tree, word) or key in lexicon.BACKGROUND_PREPOSITIONS
    force = Force.CIRCUMSTANCE if circumstance else Force.NARROWING
    # "In mice", "in error" and "for seniors" are no places: the claim holds only under them.
    bare = target == word + 1 and tree.tags[word + 1] in ("NN", "NNS")
    of_a_kind = bare and (key == "in" or (key == "for" and tree.tags[word + 1] == "NNS"))
    # Whichever the parser chose, the phrase may belong to the word just before it.
    wanted = any(_asks_for(tree, n, word) for n in (head, word - 1) if 0 <= n < word)
    if not circumstance and (of_a_kind or wanted or _ends_range(tree, word)):
        return None
    if tree.is_verb(head):
        return force if _verb_can_spare(tree, word, force) else None
    if not tree.is_noun(head):
        return None
    if circumstance:
        return force
    placed = key in lexicon.PLACE_PREPOSITIONS or key == "from"
    a_kind = tree.tags[head] == "NNS" and not tree.has(head, "det", "poss", "nummod")
    if tree.roles[head] == "attr" or (a_kind and not placed):
        return None  # Helps children [with autism].
    if tree.roles[head] in SUBJECTS:
        named = tree.is_name(head) or tree.keys[head] in lexicon.AUTHORITIES
        return force if (named and placed) or _is_one_of_many(tree, head) else None
    return force if tree.is_event(tree.clause_of(head)) else None


def _asks_for(tree: Tree, head: int, preposition: int) -> bool:
    relational = tree.is_noun(head) and tree.stems[head] in lexicon.RELATIONAL_NOUNS
    listed = collocations().get(tree.keys[preposition], ())
    return relational or collocate(tree.keys[head], tree.tags[head]) in listed


def _ends_range(tree: Tree, word: int) -> bool:
    """From bad [to worse]."""
    return tree.keys[word] in ("to", "through") and "from" in tree.keys[max(word - 6, 0) : word]


def _verb_can_spare(tree: Tree, word: int, force: Force) -> bool:
    verb, key = tree.heads[word], tree.keys[word]
    if force is Force.CIRCUMSTANCE:
        return _is_complete(tree, verb, word)
    if not tree.is_event(verb):
        return False  # "Is illegal in Texas" holds only where it says.
    why = tree.keys[word + 1] == "part" or tree.keys[word + 2] == "result"
    if key == "as" and not (why and tree.has(verb, "dobj")):
        return False  # Measured the quake [as 6.6].
    if word < verb:
        return key not in ("by", "from")
    if tree.tags[word - 1] == "RB" and tree.keys[word - 1] not in lexicon.LIGHT_ADVERBS:
        return False  # Deep [in the woods].
    earlier = [n for n in tree.children[verb] if verb < n < word and not _is_day(tree, n)]
    if tree.stems[verb] in lexicon.TWO_COMPLEMENTS and key not in ("in", "at", "near", "during"):
        return any(tree.roles[n] == "prep" for n in earlier) and key != "to"
    if not earlier and key == "with":
        return False  # Lee met [with Kim].
    if tree.stems[verb] in lexicon.NEEDS_PLACE and len(earlier) < 2 - tree.has(verb, "auxpass"):
        return False
    return _is_complete(tree, verb, word)


def _is_complete(tree: Tree, verb: int, phrase: int) -> bool:
    """Whether a verb has all that it needs before this phrase. A day may come before its object."""
    if phrase < verb or tree.has(verb, "ccomp"):
        return True
    slight = _is_day(tree, phrase) or tree.roles[phrase] == "advmod"
    for child in tree.children[verb]:
        given = verb < child != phrase and (slight or child < phrase)
        weighty = not _is_day(tree, child) and tree.keys[child] not in lexicon.LIGHT_ADVERBS
        if given and weighty and tree.roles[child] in _COMPLEMENTS:
            return True
    if tree.has(verb, "auxpass"):
        return tree.stems[verb] not in lexicon.INCOMPLETE_PASSIVES
    return tree.stems[verb] in lexicon.COMPLETE_VERBS


def _time(tree: Tree, word: int) -> Force | None:
    head = tree.heads[word]
    spared = not tree.is_verb(head) or _is_complete(tree, head, word)
    return Force.CIRCUMSTANCE if _is_day(tree, word) and spared else None


def _adverb(tree: Tree, word: int) -> Force | None:
    key, head = tree.keys[word], tree.heads[word]
    if key in lexicon.LINKS and (word == 0 or tree.is_set_off(word) or key == "also"):
        return Force.ASIDE if len(tree.span(word)) == 1 else None
    if tree.is_verb(head) and not _is_complete(tree, head, word):
        return None
    if key == "ahead" and tree.keys[word + 1] == "of" and tree.tags[head].startswith("VB"):
        return Force.NARROWING if tree.has(head, "dobj") or word < head else None
    if key in lexicon.LIGHT_ADVERBS and len(tree.span(word)) == 1:
        return Force.NARROWING
    return _time(tree, word)


def _adverbial_clause(tree: Tree, word: int) -> Force | None:
    verb, opener = tree.heads[word], tree.keys[tree.span(word).start]
    markers = tree.keys_of(word, "mark", "advmod")
    if not tree.is_verb(verb) or not _is_complete(tree, verb, word):
        return None
    if markers & lexicon.TIME_AND_CAUSE:
        tenses = {tree.tags[n] for n in (word, *tree.children[word]) if tree.is_verb(n)}
        if markers & {"when", "after"} and tenses & {"VBZ", "VBP"}:
            return None  # "When it rains" and "after Lee signs" are conditions.
        rule = "when" in markers and not tree.is_event(verb)
        return None if rule else Force.CIRCUMSTANCE
    if word < verb and markers & {"although", "though"}:
        return Force.ASIDE
    if "so" in markers or (markers & {"before", "where"} and tree.is_event(verb)):
        return Force.NARROWING
    if tree.has(word, "mark", *SUBJECTS):
        return None
    if opener == "to":
        purpose = tree.stems[verb] not in lexicon.TAKES_INFINITIVE and tree.is_event(verb)
        return Force.CIRCUMSTANCE if purpose else None
    participle = tree.tags[word] in ("VBG", "VBN") and tree.is_set_off(word)
    return Force.ASIDE if participle else None


def _relative_clause(tree: Tree, word: int) -> Force | None:
    noun = tree.heads[word]
    if word < noun or tree.has(word, "mark"):
        return None
    if tree.is_set_off(word):
        finite = tree.tags[word] in ("VBD", "VBZ", "VBP") or tree.has(word, "aux", "auxpass")
        opening = tree.tags[tree.span(word).start : word]
        relative = any(tag.startswith("W") for tag in opening)
        return Force.ASIDE if relative or not finite else None
    if tree.roles[noun] == "attr" or tree.stems[noun] in lexicon.RELATIONAL_NOUNS:
        return None
    # "The man" alone would send the reader looking for him, where "the ice storm" does not.
    known = not tree.has(noun, "det") or tree.has(noun, "compound")
    is_object = tree.roles[noun] in ("dobj", "pobj") and tree.is_noun(noun) and known
    told = is_object and tree.is_event(tree.clause_of(noun)) and tree.tags[word] in ("VBD", "VBN")
    return Force.NARROWING if told or _is_one_of_many(tree, noun) else None


def _apposition(tree: Tree, word: int) -> Force | None:
    span, head = tree.span(word), tree.heads[word]
    closed = span.stop >= tree.size or tree.is_mark(span.stop)
    # "Lee, Kim and Roy" is a list, and in "Paris, Texas" the second name tells which Paris.
    listed = tree.is_name(word) and (
        tree.has(word, "conj") or (tree.is_name(head) and len(span) < 3)
    )
    listed |= tree.keys[span.stop] == "," and tree.keys[span.stop + 1] in ("and", "or")
    if listed or not (head < word and closed and tree.is_set_off(word)) or tree.is_time(head):
        return None
    # In "was inspecting, under the law, a ship", the ship only looks like an apposition.
    phrases = (n for n in tree.ancestors(head) if tree.roles[n] == "prep" and tree.heads[n] < n)
    if any(tree.is_set_off(n) and tree.is_verb(tree.heads[n]) for n in phrases):
        return None
    if tree.is_name(word) and tree.roles[word - 1] != "amod" and not tree.has(word, "det"):
        return Force.NARROWING if tree.has(head, "det", "poss") else None
    return Force.ASIDE


def _adjective(tree: Tree, word: int) -> Force | None:
    key, noun = tree.keys[word], tree.heads[word]
    if word > noun or tree.has(word, "conj", "cc") or not tree.is_noun(noun):
        return None
    if _DESCRIPTION.match(key) and key not in lexicon.QUALIFIERS:
        return None if tree.tags[noun].endswith("S") or _CHILD.match(key) else Force.ASIDE
    if key in lexicon.RANKING_ADJECTIVES and "the" in tree.keys_of(noun, "det"):
        return None
    if tree.is_name(word):
        return _name_as_modifier(tree, word)
    determined = tree.has(noun, "det", "poss") or tree.roles[noun] not in SUBJECTS
    light = key in lexicon.LIGHT_ADJECTIVES and determined and not tree.has(noun, "nummod")
    return Force.NARROWING if light and not tree.is_name(noun) else None


def _name_as_modifier(tree: Tree, word: int) -> Force | None:
    """A [Texas] man. Whose official or spokesman someone is, is the source of what they say."""
    noun = tree.heads[word]
    if word > noun or tree.is_name(noun) or not tree.is_name(word):
        return None
    speaks = tree.roles[noun] in SUBJECTS and tree.is_speech(tree.heads[noun])
    return Force.NARROWING if _is_one_of_many(tree, noun) and not speaks else None


def _owner_of_name(tree: Tree, word: int) -> Force | None:
    """[India's] Tata Motors, but not "India's Supreme Court"."""
    noun = tree.heads[word]
    named = (
        tree.is_name(word) and tree.is_name(noun) and tree.keys[noun] not in lexicon.NOT_SURNAMES
    )
    plain = all(map(tree.is_name, range(tree.span(word).stop, noun)))
    return Force.NARROWING if named and plain and tree.keys[noun] not in lexicon.OFFICES else None


def _conjunct(tree: Tree, word: int) -> Force | None:
    """Lee resigned [and left town]. What follows "but" may undo what came before, and stays."""
    verb = tree.heads[word]
    earlier = [n for n in tree.children[verb] if n < word]
    if not (earlier and tree.keys[earlier[-1]] == "and" and verb < word):
        return None
    if not (tree.is_verb(verb) and tree.is_verb(word)):
        return None
    if tree.roles[verb] == "conj" and not tree.has(tree.heads[verb], "cc"):
        return None  # The last of a list holds its only "and".
    if tree.stems[word] in lexicon.DEATHS:
        return None  # Without "and died", "was shot" is other news.
    if tree.has(verb, "preconj") or not _is_complete(tree, verb, word):
        return None
    return Force.ASIDE if tree.child(word, SUBJECTS) is not None else Force.NARROWING


def _link(tree: Tree, word: int) -> Force | None:
    return Force.ASIDE if word == 0 and tree.keys[word] in lexicon.LINKS else None


def _that(tree: Tree, word: int) -> Force | None:
    """Lee said [that] he would go."""
    clause = tree.heads[word]
    after_speech = tree.roles[clause] == "ccomp" and tree.is_speech(tree.heads[clause])
    subject = tree.child(clause, SUBJECTS)
    direct = subject is not None and tree.span(subject).start == word + 1
    return Force.ASIDE if tree.keys[word] == "that" and after_speech and direct else None


def _is_day(tree: Tree, word: int) -> bool:
    """Whether the phrase says only when, within days of the report."""
    members = tree.members[word]
    recent = tree.keys[members[-1]] in ("week", "weekend") and len(members) > 1
    return (recent or any(map(tree.is_time, members))) and all(
        tree.is_time(n) or tree.keys[n] in lexicon.AROUND_TIMES for n in members
    )


def _is_one_of_many(tree: Tree, noun: int) -> bool:
    """If "a man from Leeds was held", then a man was. Not so if "a man who lies is held"."""
    if tree.keys_of(noun, "det").isdisjoint(("a", "an")):
        counted = tree.keys_of(noun, "nummod") & lexicon.SMALL_NUMBERS
        if not counted or sum(map(tree.is_number, tree.words)) > 1:
            return False
    if tree.roles[noun] not in SUBJECTS:
        return True
    verb = tree.heads[noun]
    timeless = tree.tags[verb] in ("VBZ", "VBP") or "will" in tree.keys_of(verb, "aux")
    return tree.is_event(verb) and not (timeless and tree.has(noun, "relcl", "acl"))


def _identifies(tree: Tree, word: int) -> bool:
    """Whether it helps to say who is meant, as in "drivers who drink [and use phones]"."""
    for above in tree.ancestors(word):
        noun = tree.heads[above]
        if tree.roles[above] in ("relcl", "acl") and not tree.is_set_off(above):
            generic = tree.tags[noun] == "NNS" and not tree.has(noun, "det", "poss", "nummod")
            if generic or tree.keys[noun] in ("those", "anyone", "everyone"):
                return True
    return False


def _dates(tree: Tree, word: int) -> bool:
    """Without "in 1998" an old event reads as news, and without its day it takes another's."""
    if _is_day(tree, word):
        days = lexicon.DAYS.intersection(tree.keys)
        return len(days) > 1 and not tree.is_speech(tree.heads[word])
    target = tree.child(word, ["pobj"])
    if target is None:
        return False
    dated = tree.keys[target] in ("year", "past", "century") or any(
        _YEAR.match(tree.keys[n]) for n in (target, *tree.children[target])
    )
    return dated and tree.tags[tree.clause_of(word)] in ("VBD", "VBN")


_RULES: dict[str, Callable[[Tree, int], Force | None]] = {
    "prep": _preposition,
    "agent": _preposition,
    "npadvmod": _time,
    "advmod": _adverb,
    "advcl": _adverbial_clause,
    "relcl": _relative_clause,
    "acl": _relative_clause,
    "appos": _apposition,
    "amod": _adjective,
    "compound": _name_as_modifier,
    "nmod": _name_as_modifier,
    "poss": _owner_of_name,
    "conj": _conjunct,
    "cc": _link,
    "mark": _that,
}
