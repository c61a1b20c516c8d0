"""The bonds that keep an English sentence's negations, hedges, sources, names and numbers."""

import re
from collections.abc import Iterator

from newsloom.models.fusion.guard.bonds import Bond, Fault, enclosure_bonds, whole
from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.parse import CLAUSE_OPENERS, Parse

_MEASURED_ADJECTIVE = re.compile(r"[\d.,]+-(?!to-|million|billion|percent)[a-z]")
_QUALIFYING_PREFIXES = ("ex-", "then-", "non-", "anti-", "pro-")
_TACKED_ON = lexicon.SUBORDINATORS | {"but", "which", "who"}
_LONGEST_SPEAKER = 14
_LONGEST_TAG = 7


def bonds(parse: Parse) -> Iterator[Bond]:
    yield from enclosure_bonds(parse.tokens)
    for index in range(parse.size):
        if parse.name[index] and not parse.name[index - 1]:
            yield from _name(parse, index)
        if parse.number[index] and not _MEASURED_ADJECTIVE.match(parse.keys[index]):
            yield from _number(parse, index)
        for rule in (_negation_or_hedge, _condition, _restriction, _attribution):
            yield from rule(parse, index)


def _negation_or_hedge(parse: Parse, index: int) -> Iterator[Bond]:
    key, here = parse.keys[index], range(index, index + 1)
    if key in lexicon.DENIALS:
        yield Bond(Fault.NEGATION, range(index, parse.pause_after(index)), range(parse.size))
    if parse.is_negation(index):
        # Under a negation, to say less is to claim more: "not in May" is not "not".
        yield Bond(Fault.NEGATION, range(index, parse.pause_after(index)), _reach(parse, index))
    if parse.is_hedge(index):
        reach = _reach(parse, index)
        looks_ahead = key.endswith("ly") and key != "likely" and not parse.pause[index + 1]
        yield Bond(Fault.HEDGE, here, range(index, reach.stop) if looks_ahead else reach)
    if key in lexicon.QUALIFIERS or key.startswith(_QUALIFYING_PREFIXES):
        yield Bond(Fault.HEDGE, here, range(index, _noun_end(parse, index + 1)))


def _condition(parse: Parse, index: int) -> Iterator[Bond]:
    keys = parse.keys
    key, following = keys[index], keys[index + 1]
    if key in ("provided", "providing"):
        conditional = following == "that" or following in lexicon.PRONOUNS | lexicon.DETERMINERS
    elif key in ("when", "once"):
        conditional = ("will" in keys or "would" in keys) and following not in ("again", "more")
    elif key in ("should", "had", "were"):
        conditional = following in lexicon.PRONOUNS | lexicon.DETERMINERS and (key == "should" or not index)
    else:
        conditional = key in lexicon.CONDITIONS or (key, following) in lexicon.CONDITION_PHRASES
    if conditional:
        core = range(max(index - 1, 0), parse.pause_after(index))
        yield Bond(Fault.CONDITION, core, range(_statement_start(parse, index), parse.size))


def _restriction(parse: Parse, index: int) -> Iterator[Bond]:
    keys, key = parse.keys, parse.keys[index]
    if key in ("or", "nor"):
        yield whole(Fault.RESTRICTION, max(index - 1, 0), parse.phrase_end(index + 1))
    if key not in lexicon.RESTRICTORS or parse.inside_name(index) or parse.number[index + 1]:
        return
    if keys[index + 1] in ("lady", "quarter", "half", "minister", "name", "round"):
        yield whole(Fault.RESTRICTION, index, index + 2)
        return
    stop = parse.clause_end(index + 1, lexicon.SUBORDINATORS - {"since"})
    # The day on which it happened does not narrow it.
    days = (n for n in range(index + 2, stop) if keys[n] in lexicon.TIMES)
    stop = next((n - (keys[n - 1] == "on") for n in days), stop)
    yield whole(Fault.RESTRICTION, index, stop)


def _attribution(parse: Parse, index: int) -> Iterator[Bond]:
    keys, key, everything = parse.keys, parse.keys[index], range(parse.size)
    if (key, keys[index + 1]) in lexicon.SOURCE_PHRASES or (key == "per" and parse.pause[index - 1]):
        start = parse.pause_before(index)
        stop = parse.pause_after(index) + (start == 0)
        core = range(max(index - 1, 0), min(stop, parse.size))
        yield Bond(Fault.ATTRIBUTION, core, everything)
    if key == ":" and index < _LONGEST_SPEAKER:
        yield Bond(Fault.ATTRIBUTION, range(min(index + 2, parse.size)), everything)
    if key in lexicon.SPEECH and not parse.inside_name(index):
        yield from _speech(parse, index)


def _speech(parse: Parse, index: int) -> Iterator[Bond]:
    keys, key = parse.keys, parse.keys[index]
    start, after = parse.pause_before(index), index + 1
    while parse.time[after] or (keys[after] == "on" and parse.time[after + 1]):
        after += 1
    claim = next((n for n in range(after, parse.pause_after(index)) if parse.maybe_verb[n]), None)
    opens_clause = keys[after] == "that" or keys[after] in lexicon.PRONOUNS
    closes = parse.pause[after] or keys[after] in lexicon.PLACE_PREPOSITIONS
    inverted = start == index and parse.name[after]
    if key in lexicon.AMBIGUOUS_SPEECH and not opens_clause:
        tagged_on = start and index - start < _LONGEST_TAG and keys[index - 1] not in lexicon.DETERMINERS
        if not (tagged_on and (parse.pause[after] or inverted)):
            return
    if start and not parse.gerund[index] and not opens_clause and (claim is None or closes):
        # "..., police said." and "..., said the mayor." speak for the whole sentence.
        stop = index + 1 if closes else parse.phrase_end(index + 1)
        yield Bond(Fault.ATTRIBUTION, range(start - 1, stop), range(parse.size))
        return
    speaker = max(index - 1, 0)
    while speaker and (parse.time[speaker] or not parse.plain[speaker]):
        if keys[speaker] in lexicon.PRONOUNS or parse.pause[speaker]:
            break
        speaker -= 1
    scope = range(index if parse.gerund[index] else speaker, parse.size)
    yield Bond(Fault.ATTRIBUTION, range(index, index + 1), scope)
    if not parse.pause[speaker]:
        yield Bond(Fault.ATTRIBUTION, range(speaker, speaker + 1), range(speaker, index + 1))
    if claim is not None:
        yield Bond(Fault.FRAGMENT, range(claim, claim + 1), range(index, claim + 1))


def _name(parse: Parse, start: int) -> Iterator[Bond]:
    """A name stays whole, though the office before it may go."""
    keys, stop = parse.keys, parse.name.index(False, start)
    roles = [n for n in range(start, stop - 1) if keys[n] in lexicon.ROLES]
    if keys[start - 1] == "of" and keys[start - 2] in lexicon.ROLES and stop - start > 2:
        roles.append(start)  # Secretary of State John Kerry.
    person = max(roles) + 1 if roles and keys[stop - 1] not in lexicon.ROLES else start
    if person > start:
        yield whole(Fault.NAME, start, person)
    if stop - start > 1:
        yield Bond(Fault.NAME, range(person, stop), range(start, stop))
    joined = keys[stop] in ("for", "and", "&", "on") and parse.name[stop + 1]
    if joined and not (parse.time[stop + 1] or parse.time[stop - 1]):
        yield whole(Fault.NAME, stop - 1, stop + 2)


def _number(parse: Parse, index: int) -> Iterator[Bond]:
    keys, start = parse.keys, index
    while start and keys[start - 1] in lexicon.APPROXIMATORS:
        start -= 1
    stop = parse.phrase_end(index + 1) if parse.plain[index + 1] or keys[index + 1] == "%" else index + 1
    is_range = keys[stop] in ("to", "in", "and") and parse.number[stop + 1]
    if is_range or keys[stop] in ("per", "out") or (keys[stop] in ("a", "an") and stop + 1 < parse.size):
        stop = parse.phrase_end(stop + 1)
    yield whole(Fault.NUMBER, start, stop)
    if not lexicon.MEASURES.isdisjoint((keys[index - 1], keys[index + 1], keys[index + 2])):
        # An amount means little without what it measures, and over what period.
        stop = parse.clause_end(index + 1, CLAUSE_OPENERS - {"since"})
        purposes = (n for n in range(index, stop) if keys[n] == "to" and keys[n + 1] in lexicon.VERBS)
        stop = next(purposes, stop)
        owner = _reach(parse, index).start
        names = (n for n in range(owner + 1, start) if parse.name[n] and not parse.name[n - 1])
        named = next(names, owner)
        if all(parse.plain[n] and not parse.maybe_verb[n] for n in range(owner, named)):
            owner = named
        yield Bond(Fault.NUMBER, range(owner, stop), range(start, stop))
        if keys[0] in lexicon.PREPOSITIONS - {"on"} or keys[0] in lexicon.TIME_MODIFIERS | {"since"}:
            yield Bond(Fault.NUMBER, range(1), range(stop))


def _noun_end(parse: Parse, index: int) -> int:
    """The end of a noun phrase, short of the name in "former coach Ann Lee"."""
    stop = parse.phrase_end(index)
    for place in range(index + 1, stop):
        role = not parse.name[place - 1] or parse.keys[place - 1] in lexicon.ROLES
        if role and parse.name[place] and all(parse.name[place:stop]):
            return place
    return stop


def _reach(parse: Parse, index: int) -> range:
    """The clause that a word governs. Alone between pauses, it governs the sentence."""
    start, stop = parse.pause_before(index), parse.pause_after(index)
    if stop - start <= 3 and not any(parse.verb[start:stop]):
        return range(parse.size)
    if parse.keys[index] == "without" or parse.keys[index - 1] in ("with", "for"):
        return range(index, stop)
    openers = (n for n in range(index - 1, start - 1, -1) if parse.keys[n] in CLAUSE_OPENERS)
    return range(next(openers, start), stop)


def _statement_start(parse: Parse, index: int) -> int:
    """Where the statement that holds this word begins, if it is tacked on to another."""
    start = parse.pause_before(index)
    tacked_on = parse.keys[start] in _TACKED_ON or parse.gerund[start]
    return start - 1 if 0 < start < index - 1 and tacked_on else 0
