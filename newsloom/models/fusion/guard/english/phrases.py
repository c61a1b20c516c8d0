"""The phrases that an English sentence can do without. What is not listed here stays."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.tree import SUBJECTS, Tree

_COMPLEMENTS = ("dobj", "attr", "acomp", "xcomp", "oprd", "prep", "agent", "npadvmod", "advmod")
_DESCRIPTION = re.compile(r".*-(?:old|based|born|winning|seeded|ranked|time|known|studded)$")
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
        if tree.roles[word] == "conj":
            span = range(max(n for n in tree.children[tree.heads[word]] if n < word), span.stop)
        if force is Force.ASIDE or not (_identifies(tree, word) or _dates_back(tree, word)):
            yield Phrase(span, force)


def titles(tree: Tree) -> Iterator[range]:
    """[The club's coach] Ann Lee. The name after each takes the place of the whole phrase."""
    for word in tree.words:
        if not tree.is_name(word) or tree.is_name(word + 1) or tree.roles[word] == "compound":
            continue
        start = word
        while tree.is_name(start - 1) and tree.keys[start - 1] not in lexicon.OFFICES:
            start -= 1
        head = tree.heads[word]
        apposed = tree.roles[word] == "appos" and head < start == tree.span(word).start
        noun, title = (head, tree.span(head)) if apposed else (start - 1, tree.span(word))
        if title.start >= start or tree.keys[word] in lexicon.NOT_SURNAMES | lexicon.OFFICES:
            continue
        described = tree.tags[noun] == "NN" and not tree.is_name(noun)
        if not (described or tree.keys[noun] in lexicon.OFFICES) or tree.has(word, "conj"):
            continue
        short = start == word and (tree.is_mark(start - 1) or not described)
        if not short and lexicon.NOT_TITLES.isdisjoint(tree.keys[title.start : start]):
            yield range(title.start, start)


def _preposition(tree: Tree, word: int) -> Force | None:
    key, head = tree.keys[word], tree.heads[word]
    if key in lexicon.BACKGROUND_PREPOSITIONS and tree.is_set_off(word):
        return Force.ASIDE
    if key not in lexicon.FREE_PREPOSITIONS or tree.has(word, "conj"):
        return None
    circumstance = _is_day(tree, word) or key in lexicon.BACKGROUND_PREPOSITIONS
    force = Force.CIRCUMSTANCE if circumstance else Force.NARROWING
    if tree.is_verb(head):
        return force if _verb_can_spare(tree, word, force) else None
    if not tree.is_noun(head) or (tree.roles[head] == "attr" and not circumstance):
        return None
    placed = circumstance or key in lexicon.PLACE_PREPOSITIONS
    if tree.stems[head] in lexicon.RELATIONAL_NOUNS and not circumstance:
        return None
    if tree.roles[head] in SUBJECTS:
        named = tree.is_name(head) or tree.keys[head] in lexicon.AUTHORITIES
        return force if (named and (placed or key == "from")) or _is_one_of_many(tree, head) else None
    return force if placed or _is_one_of_many(tree, head) else None


def _verb_can_spare(tree: Tree, word: int, force: Force) -> bool:
    verb, key = tree.heads[word], tree.keys[word]
    if force is Force.CIRCUMSTANCE:
        return _is_complete(tree, verb, tree.size if _is_day(tree, word) else word, word)
    # "Is illegal in Texas" and "cured cancer in mice" hold only where they say.
    target = tree.child(word, ["pobj"])
    of_a_kind = target is not None and tree.tags[target] == "NNS" and len(tree.span(target)) == 1
    if not tree.is_event(verb) or (of_a_kind and key in ("in", "for")):
        return False
    if word < verb:
        return True
    if key not in lexicon.PLACE_PREPOSITIONS and tree.stems[verb] in lexicon.TWO_COMPLEMENTS:
        earlier = (n for n in tree.children[verb] if verb < n < word and not _is_day(tree, n))
        return any(tree.roles[n] == "prep" for n in earlier) and tree.keys[word] != "to"
    return _is_complete(tree, verb, word, word)


def _is_complete(tree: Tree, verb: int, before: int, without: int) -> bool:
    """Whether a verb has all that it needs among its dependents before some place."""
    if without < verb or tree.has(verb, "ccomp"):
        return True
    for child in tree.children[verb]:
        given = verb < child < before and child != without and tree.roles[child] in _COMPLEMENTS
        if given and not _is_day(tree, child) and tree.keys[child] not in lexicon.LIGHT_ADVERBS:
            return True
    if tree.has(verb, "auxpass"):
        return tree.stems[verb] not in lexicon.INCOMPLETE_PASSIVES
    return tree.stems[verb] in lexicon.COMPLETE_VERBS


def _time(tree: Tree, word: int) -> Force | None:
    head = tree.heads[word]
    spared = not tree.is_verb(head) or _is_complete(tree, head, tree.size, word)
    return Force.CIRCUMSTANCE if _is_day(tree, word) and spared else None


def _adverb(tree: Tree, word: int) -> Force | None:
    key, head = tree.keys[word], tree.heads[word]
    if key in lexicon.LINKS and (word == 0 or tree.is_set_off(word) or key == "also"):
        return Force.ASIDE if len(tree.span(word)) == 1 else None
    if tree.is_verb(head) and not _is_complete(tree, head, tree.size, word):
        return None
    if key == "ahead" and tree.keys[word + 1] == "of" and tree.tags[head].startswith("VB"):
        return Force.NARROWING if tree.has(head, "dobj") or word < head else None
    if key in lexicon.LIGHT_ADVERBS and len(tree.span(word)) == 1:
        return Force.NARROWING
    return _time(tree, word)


def _adverbial_clause(tree: Tree, word: int) -> Force | None:
    verb, opener = tree.heads[word], tree.keys[tree.span(word).start]
    markers = tree.keys_of(word, "mark", "advmod")
    if not tree.is_verb(verb) or not _is_complete(tree, verb, word, word):
        return None
    if markers & lexicon.TIME_AND_CAUSE:
        if "when" in markers and tree.tags[word] not in ("VBD", "VBN", "VBG"):
            return None  # "When it rains" and "when Lee signs" are conditions.
        return Force.CIRCUMSTANCE if tree.is_event(verb) or tree.is_set_off(word) else None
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
    return Force.NARROWING if _is_one_of_many(tree, noun) else None


def _apposition(tree: Tree, word: int) -> Force | None:
    span, head = tree.span(word), tree.heads[word]
    closed = span.stop >= tree.size or tree.is_mark(span.stop)
    # "Lee, Kim and Roy" is a list, and in "Paris, Texas" the second name tells which Paris.
    listed = tree.is_name(word) and (tree.has(word, "conj") or (tree.is_name(head) and len(span) < 3))
    listed |= tree.keys[span.stop] == "," and tree.keys[span.stop + 1] in ("and", "or")
    if listed or not (head < word and closed and tree.is_set_off(word)) or tree.is_time(head):
        return None
    return Force.NARROWING if tree.is_name(word) else Force.ASIDE


def _adjective(tree: Tree, word: int) -> Force | None:
    key, noun = tree.keys[word], tree.heads[word]
    if word > noun or tree.has(word, "conj", "cc") or not tree.is_noun(noun):
        return None
    if _DESCRIPTION.match(key) and key not in lexicon.QUALIFIERS:
        return Force.ASIDE if not tree.tags[noun].endswith("S") else None
    if tree.is_name(word) or tree.tokens[word].tag == "title" and word:
        return _name_as_modifier(tree, word)
    determined = tree.has(noun, "det", "poss") or tree.roles[noun] not in SUBJECTS
    light = key in lexicon.LIGHT_ADJECTIVES and not tree.is_name(noun) and determined
    return Force.NARROWING if light and not tree.has(noun, "nummod") else None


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
    named = tree.is_name(word) and tree.is_name(noun) and tree.keys[noun] not in lexicon.NOT_SURNAMES
    plain = all(map(tree.is_name, range(tree.span(word).stop, noun)))
    return Force.NARROWING if named and plain and tree.keys[noun] not in lexicon.OFFICES else None


def _conjunct(tree: Tree, word: int) -> Force | None:
    """Lee resigned [and left town]. What follows "but" may undo what came before, and stays."""
    verb = tree.heads[word]
    earlier = [n for n in tree.children[verb] if n < word]
    if not (earlier and tree.keys[earlier[-1]] == "and" and tree.is_verb(verb) and verb < word):
        return None
    if tree.roles[verb] == "conj" and not tree.has(tree.heads[verb], "cc"):
        return None  # The last of a list holds its only "and".
    if tree.has(verb, "preconj") or not _is_complete(tree, verb, earlier[-1], word):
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
    """ "A man from Leeds was held" makes "a man was held" true. "A man who lies is held" does not."""
    if tree.keys_of(noun, "det").isdisjoint(("a", "an")):
        counted = tree.keys_of(noun, "nummod") & lexicon.SMALL_NUMBERS
        if not counted or sum(map(tree.is_number, tree.words)) > 1:
            return False
    if tree.roles[noun] not in SUBJECTS:
        return True
    verb = tree.heads[noun]
    return tree.keys_of(verb, "aux").isdisjoint(("will", "shall")) and (
        tree.is_event(verb) or tree.tags[verb] != "VB"
        and tree.keys_of(noun, "det", "nummod") and tree.keys[verb] not in lexicon.BE
        and not tree.has(noun, "relcl")
    )


def _identifies(tree: Tree, word: int) -> bool:
    """Whether it helps to say who is meant, as in "drivers who drink [and use phones]"."""
    for above in tree.ancestors(word):
        noun = tree.heads[above]
        if tree.roles[above] in ("relcl", "acl") and not tree.is_set_off(above):
            generic = tree.tags[noun] == "NNS" and not tree.has(noun, "det", "poss", "nummod")
            if generic or tree.keys[noun] in ("those", "anyone", "everyone"):
                return True
    return False


def _dates_back(tree: Tree, word: int) -> bool:
    """Without "in 1998", an old event reads as today's news."""
    if tree.roles[word] != "prep":
        return False
    target = tree.child(word, ["pobj"])
    if target is None:
        return False
    dated = tree.keys[target] in lexicon.MONTHS | {"year", "years", "past", "century"}
    return not _is_day(tree, word) and (dated or bool(_YEAR.match(tree.keys[target])))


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
