"""The bonds that keep an English sentence's negations, hedges, sources, names and numbers.

They lean on word order as much as on the tree, so that one wrong attachment does not undo them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newsloom.models.fusion.guard.bonds import Bond, Fault, hull, whole
from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.phrases import Force, Phrase
from newsloom.models.fusion.guard.english.tree import PAUSES, SUBJECTS, Tree

_QUALIFYING_PREFIXES = ("ex-", "then-", "non-", "anti-", "pro-")
_POINTING = frozenset("he she it they his her its their him them this these such".split())  # noqa: SIM905


class Reach(NamedTuple):
    """Within `zone`, to say less is to claim more: "not in May" is not "not".

    So a phrase there that has `least` force or more can go only together with `word`.
    """

    fault: Fault
    word: int
    zone: range
    least: Force


def bonds(tree: Tree, phrases: Sequence[Phrase], titles: Sequence[range]) -> Iterator[Bond]:
    yield from _names(tree, {title.stop for title in titles})
    yield from _antecedents(tree, phrases)
    yield from _stranded(tree, phrases)
    yield from _joined_by_commas(tree)
    asides = [each.span for each in phrases if each.force is Force.ASIDE]
    for word in tree.words:
        titled = word and tree.tokens[word].tag == "title" and tree.tags[word].startswith("NNP")
        if titled:
            continue  # Theresa May, Secret Service, First Solar.
        yield from _own_bonds(tree, word, asides)
        for reach in _reaches(tree, word):
            yield from _held(reach, phrases)


def _own_bonds(tree: Tree, word: int, asides: Sequence[range]) -> Iterator[Bond]:
    """A word that qualifies something can go only together with it."""
    key, here, everything = tree.keys[word], range(word, word + 1), range(tree.size)
    with_head = hull(here, tree.heads[word])
    if tree.stems[word] in lexicon.PRETENCES and tree.roles[word] in ("pobj", "appos"):
        yield Bond(Fault.HEDGE, here, everything)
    if lexicon.negates(key) or (key, tree.keys[word + 1]) == ("yet", "to"):
        unchecked = not lexicon.CHECKS.isdisjoint(tree.stems[word : word + 5])
        yield Bond(Fault.NEGATION, here, everything if unchecked else with_head)
    if tree.stems[word] in lexicon.DENIALS:
        yield Bond(Fault.NEGATION, here, everything)
    if key in lexicon.HEDGES:
        yield Bond(Fault.HEDGE, here, with_head)
    if key in lexicon.QUALIFIERS or key.startswith(_QUALIFYING_PREFIXES):
        yield Bond(Fault.RESTRICTION, here, range(word, min(word + 2, tree.size)))
    if tree.roles[word] in ("nummod", "quantmod") and tree.is_number(word):
        yield Bond(Fault.NUMBER, here, with_head)
    if key in lexicon.PERIODS and (counts := [n for n in range(word) if tree.is_number(n)]):
        yield Bond(Fault.NUMBER, here, hull(here, counts[-1]))
    if key in ("from", "by", "with", "at") and _is_unnamed_source(tree, tree.heads[word]):
        yield Bond(Fault.ATTRIBUTION, here, with_head)
    if _is_condition(tree, word):
        yield Bond(Fault.CONDITION, here, _statement(tree, word, asides))
    if (key, tree.keys[word + 1]) in lexicon.SOURCE_PHRASES:
        last = tree.pause_after(word) == tree.size
        yield Bond(Fault.ATTRIBUTION, here, everything if last else _statement(tree, word, asides))
    if tree.is_speech(word) and tree.roles[word] != "amod":
        yield from _speech(tree, word)


def _is_unnamed_source(tree: Tree, noun: int) -> bool:
    """In "a study by Acme found" and "according to a note from Acme", the source is Acme."""
    above = tree.heads[noun]
    speaks = tree.roles[noun] in SUBJECTS and tree.is_speech(above)
    cited = tree.keys[above] == "to" and tree.keys[above - 1] == "according"
    return (speaks or cited) and not tree.is_name(noun)


def _speech(tree: Tree, verb: int) -> Iterator[Bond]:
    here, told = range(verb, verb + 1), ("ccomp", "xcomp", "dobj")
    said = [n for n in tree.children[verb] if tree.roles[n] in told and n > verb]
    cites = tree.stems[verb] in ("cite", "quot") and tree.has(tree.heads[verb], "ccomp")
    # "..., police said." and "..., said the mayor." speak for the whole sentence.
    tag = all(tree.roles[n] == "dobj" for n in said) and tree.stems[verb] in lexicon.PLAIN_SPEECH
    if cites or (tag and tree.tags[verb] != "VBG") or (not said and tree.has(verb, "ccomp")):
        yield Bond(Fault.ATTRIBUTION, here, range(tree.size))
    elif tree.has(verb, "ccomp"):
        yield Bond(Fault.ATTRIBUTION, here, hull(here, said[-1]))


def _reaches(tree: Tree, word: int) -> Iterator[Reach]:
    key, stem, head = tree.keys[word], tree.stems[word], tree.heads[word]

    def clause() -> range:
        return hull(tree.span(tree.clause_of(word)), tree.pause_after(word) - 1)

    if key == "without" or _is_condition(tree, word):
        fault = Fault.NEGATION if key == "without" else Fault.CONDITION
        span = tree.span(head if tree.roles[word] in ("mark", "advmod") else word)
        yield Reach(fault, word, hull(span, tree.pause_after(word) - 1), Force.CIRCUMSTANCE)
    elif lexicon.negates(key):
        yield Reach(Fault.NEGATION, word, clause(), Force.CIRCUMSTANCE)
    elif stem in lexicon.LIMITED and tree.roles[word] not in ("amod", "compound"):
        if tree.is_noun(word) and stem not in lexicon.LIMITED_NOUNS:
            return
        zone = clause() if tree.is_verb(word) or word == tree.root else tree.span(word)
        zone = hull(zone, tree.pause_after(word) - 1) if tree.roles[word] not in SUBJECTS else zone
        yield Reach(Fault.RESTRICTION, word, zone, Force.NARROWING)
    elif key in lexicon.RESTRICTORS or tree.tags[word] in ("JJS", "RBS"):
        if tree.keys[word - 1] == "at" or key == "latest":
            return
        modifies = tree.roles[word] in ("amod", "det", "predet", "advmod", "cc")
        noun = head if modifies else word
        near = tree.roles[noun] in (*SUBJECTS, "compound", "nmod", "poss") and key != "only"
        zone = tree.span(noun) if near else range(word, clause().stop)
        yield Reach(Fault.RESTRICTION, word, zone, Force.NARROWING)
        if not near:
            yield from _fronted(tree, word, Fault.RESTRICTION)
    elif key in lexicon.MEASURES or (tree.is_number(word) and _counts_several(tree, word)):
        yield Reach(Fault.NUMBER, word, clause(), Force.NARROWING)


def _fronted(tree: Tree, word: int, fault: Fault) -> Iterator[Reach]:
    """In Ohio, Lee came first."""
    verb = tree.clause_of(word)
    for child in tree.children[verb]:
        if child < verb and tree.roles[child] == "prep":
            yield Reach(fault, word, tree.span(child), Force.NARROWING)


def _counts_several(tree: Tree, word: int) -> bool:
    """Five died in Leeds and nine in York: each number needs its place."""
    if tree.roles[word] != "nummod" and tree.roles[word] not in SUBJECTS:
        return False
    counts = (n for n in tree.words if tree.is_number(n) and tree.roles[n] in ("nummod", *SUBJECTS))
    return any(abs(n - word) > 3 and n < tree.heads[n] for n in counts)


def _held(reach: Reach, phrases: Sequence[Phrase]) -> Iterator[Bond]:
    inside = [p for p in phrases if p.span.start in reach.zone and reach.word not in p.span]
    free = [each.span for each in inside if each.force < reach.least]
    for span, _ in inside:
        if not any(span.start in each and span[-1] in each for each in free):
            yield Bond(reach.fault, span, hull(span, reach.word))


def _is_condition(tree: Tree, word: int) -> bool:
    key, following = tree.keys[word], tree.keys[word + 1]
    if key in ("provided", "providing", "given"):
        return following == "that" or tree.has(word, "ccomp") or tree.roles[word] == "mark"
    if key in ("once", "should", "had", "were"):
        inverted = word < tree.size - 1 and tree.keys[word - 1] in PAUSES | {""}
        before_subject = tree.tags[min(word + 1, tree.size - 1)] in ("PRP", "DT", "NNP")
        return before_subject and (inverted or key in ("once", "should"))
    return key in lexicon.CONDITIONS or (key, following) in lexicon.CONDITION_PHRASES


def _statement(tree: Tree, word: int, asides: Sequence[range]) -> range:
    """What a condition or a source holds for: an aside that has had its verb, or the sentence."""
    for span in asides:
        if word in span and any(map(tree.is_verb, range(span.start, word))):
            return span
    return range(tree.size)


def _names(tree: Tree, title_ends: set[int]) -> Iterator[Bond]:
    """A name stays whole, though the office before it may go."""
    for word in tree.words:
        if not tree.is_name(word) or word + 1 in title_ends:
            continue
        if tree.is_name(word + 1):
            yield whole(Fault.NAME, word, word + 2)
        elif tree.is_name(word + 2) and (
            tree.keys[word + 1] in lexicon.INSIDE_NAMES or tree.tags[word + 1] in ("NNP", "FW")
        ):
            yield whole(Fault.NAME, word, word + 3)


def _joined_by_commas(tree: Tree) -> Iterator[Bond]:
    """[In Halifax,] Nova Scotia, ... The rest of a place, date or list is not left behind."""

    def is_part(word: int) -> bool:
        return word < tree.size and (
            tree.is_name(word) or tree.is_time(word) or tree.is_number(word)
        )

    for word in filter(is_part, tree.words):
        if tree.keys[word + 1] == "," and is_part(word + 2):
            rest = range(word + 2, tree.pause_after(word + 1))
            if all(is_part(n) or tree.keys[n] in ("and", "or", "of") for n in rest):
                yield Bond(Fault.NAME, range(word, word + 1), range(word, rest.stop))


def _antecedents(tree: Tree, phrases: Sequence[Phrase]) -> Iterator[Bond]:
    """[After Lee fell,] he resigned. A phrase stays while a later word may point back at it."""
    for span, _ in phrases:
        nouns = {tree.stems[n] for n in span if tree.is_noun(n) and not tree.is_time(n)}
        if not nouns:
            continue
        leads = not any(role in SUBJECTS for role in tree.roles[: span.start])
        for word in range(span.stop, tree.size):
            points = leads and tree.keys[word] in _POINTING
            repeats = tree.keys[word] == "the" and tree.stems[tree.heads[word]] in nouns
            if repeats or (points and not _has_subject_between(tree, span.stop, word)):
                yield Bond(Fault.FRAGMENT, span, hull(span, word))
                break


def _stranded(tree: Tree, phrases: Sequence[Phrase]) -> Iterator[Bond]:
    """Lee met Kim [in Rome], which he loves. The parser may be wrong about what is described."""
    describing = {
        tree.span(n).start
        for n in tree.words
        if tree.heads[n] < n and tree.roles[n] in ("relcl", "acl", "appos", "dep")
    }
    participles = {
        n for n in tree.words if tree.tags[n] in ("VBN", "VBD") and tree.child(n, SUBJECTS) is None
    }
    for span, _ in phrases:
        following = span.stop + (tree.keys[span.stop] == ",")
        describes = following in describing or span.stop in participles
        if describes and tree.is_noun(span[-1]) and not tree.is_time(span[-1]):
            yield Bond(Fault.ATTACHMENT, span, hull(span, following))


def _has_subject_between(tree: Tree, start: int, stop: int) -> bool:
    return any(tree.roles[n] in SUBJECTS and tree.is_noun(n) for n in range(start, stop))
