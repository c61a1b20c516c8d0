"""[The club's coach] Ann Lee: the name can take the place of the whole phrase."""

from collections.abc import Iterator

from newsloom.models.fusion.guard.english import lexicon
from newsloom.models.fusion.guard.english.tree import Tree

_LONGEST_OFFICE = 6


def titles(tree: Tree) -> Iterator[range]:
    for last in tree.words:
        ends_name = tree.is_name(last) and not tree.is_name(last + 1)
        if ends_name and tree.roles[last] != "compound" and _may_stand_alone(tree, last):
            title = _title_before(tree, last)
            if title and lexicon.NOT_TITLES.isdisjoint(tree.keys[title.start : title.stop]):
                yield title


def _may_stand_alone(tree: Tree, last: int) -> bool:
    """Not an institution's name, an office, or the first of a list."""
    listed = tree.keys[last] in lexicon.NOT_SURNAMES or tree.keys[last] in lexicon.OFFICES
    return tree.tags[last].startswith("NNP") and not (listed or tree.has(last, "conj"))


def _title_before(tree: Tree, last: int) -> range | None:
    first = last
    while tree.is_name(first - 1) and tree.keys[first - 1] not in lexicon.OFFICES:
        first -= 1
    head, office = tree.heads[last], first - 2
    if tree.keys[first - 1] == "of" and tree.keys[office] in lexicon.OFFICES:
        # [Secretary of State] Ann Lee.
        is_title = tree.heads[office] == last and tree.span(office).stop < last
        return range(tree.span(last).start, tree.span(office).stop) if is_title else None

    apposed = tree.roles[last] == "appos" and head < first == tree.span(last).start
    noun, start = (head, tree.span(head).start) if apposed else (first - 1, tree.span(last).start)
    above = (n for n in tree.ancestors(last) if start - _LONGEST_OFFICE < n < start)
    if any(tree.keys[n] in lexicon.OFFICES for n in above):
        return None  # Minister of State in [the President's Office] Ann Lee.
    if first == last and tree.is_mark(first - 1):
        return None  # [His wife,] Ann.
    common = tree.tags[noun] == "NN" and not tree.is_name(noun)
    describes = common and tree.keys[noun] not in lexicon.MEASURES
    return range(start, first) if describes or tree.keys[noun] in lexicon.OFFICES else None
