"""The countries and regions that a text names, by ISO 3166 code.

Rarity and vectors both miss what an editor sees first: "U.S." is a common word, and Norway is very
like Sweden. `places.txt` gives each place's names, adjectives and cities.
"""

import re
from functools import cache
from pathlib import Path

from newsloom.lexical.scripts import HAN

# The code of a name that only holds another, as "Latin America" does.
_NOWHERE = "-"
_PIECE = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+|[^\s.]")


def find_places(text: str) -> list[str]:
    """One code for each mention, such as "CA" or "US-TX". Chinese must be in simplified script."""
    codes, firsts = _gazetteer()
    pieces, found, end = _PIECE.findall(text), [], 0
    for start, piece in enumerate(pieces):
        if start >= end and piece in firsts:
            for length in range(firsts[piece], 0, -1):
                if code := codes.get(tuple(pieces[start : start + length])):
                    found.append(code)
                    end = start + length
                    break
    return [code for code in found if code != _NOWHERE]


def country_of(code: str) -> str:
    return code.partition("-")[0]


@cache
def _gazetteer() -> tuple[dict[tuple[str, ...], str], dict[str, int]]:
    """The code of each name, and the length of the longest name that begins with each piece."""
    codes: dict[tuple[str, ...], str] = {}
    firsts: dict[str, int] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        code, _, names = line.partition(" = ")
        for name in names.split(", "):
            forms = [name, name.upper(), *([f"{name}s"] if name.endswith(("an", "i")) else [])]
            for pieces in (tuple(_PIECE.findall(form)) for form in forms):
                codes.setdefault(pieces, code)
                firsts[pieces[0]] = max(len(pieces), firsts.get(pieces[0], 0))
    return codes, firsts
