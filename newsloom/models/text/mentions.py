"""Short names, such as a bare surname, and how their own article introduced them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

from newsloom.lexical.scripts import HAN, fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS, HONORIFICS, SPEECH_VERBS
from newsloom.models.text.analysis import Analysis
from newsloom.models.text.names import is_name_part

# Far more than a summary draws on, and a bound on the work for a huge article.
_MOST_SENTENCES, _MOST_CHARS = 300, 30_000
_SAYS = "|".join(SPEECH_VERBS["en"])
_CAPITAL = r"[A-ZÀ-Þ](?:[\w-]|['’](?!s\b))*"
_TITLE_WORD = (
    rf"(?:(?:[A-Z]\.){{1,3}}|(?:Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Dr|Prof|Rev)\.|{_CAPITAL})"
)
_ROLE_WORD = r"(?!(?:after|under|over|for|or|her|other|later|never|whether|went|sent)\b)"
_ROLE_WORD += r"[a-z-]+(?:man|person|[eo]r|ist|ent|ary|ief|ach|ian|ive|ial|ney|nee|sel|ate)"
# What stands before a name, as "White House press secretary" and "Secretary of State" do.
_TITLE = re.compile(
    rf"(?<![\w.'’-])(?:[Ff]ormer |[Aa]cting )?(?:{_TITLE_WORD} )+"
    rf"(?:(?<=(?:ary|tor|ter) )(?:of|for) (?:{_TITLE_WORD} )+)?"
    rf"(?:(?:press |chief )?{_ROLE_WORD} )?$"
)
_ROLE_ALONE = re.compile(rf"\b{_ROLE_WORD},? $|\b(?:son|wife|husband|aide|star|head|boss),? $")
_APPOSITION = re.compile(
    rf", ((?:an?|the|{_ROLE_WORD}|{_CAPITAL}['’]s) [^,.;:()\"“”]{{5,90}})(?:,(?= [a-z]+ )|\.$)"
)
_ABBREVIATED = re.compile(
    rf"((?:{_CAPITAL} (?:(?:of|for|and|on)(?: the)? )?){{2,7}})\(([A-Z]{{2,7}})\)"
)
_QUOTATION = re.compile(r"""(?:“|``).*?(?:”|''|$)|"[^"]*(?:"|$)|「[^」]*(?:」|$)""")
_HONORIFIC = re.compile(rf"\b(?:{'|'.join(HONORIFICS)})\.? $", re.IGNORECASE)
_SPEAKER_BEFORE = re.compile(r"\b(?:M[rs]s?\.?|said|says) $")
_SPEAKER_AFTER = re.compile(r" (?:also |has |later )?(?:said|says|told|added|wrote|tweeted)\b")
_THEN_SAYS = re.compile(rf" (?:{_SAYS})\b")
_BOUNDARY = re.compile(r"\b")
_INSIDE_PHRASE = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?) (?:[a-z-]+ing |[a-z]+er |new )?|-)$")
_RELATIVE = re.compile(
    r"\b(?:(?:grand|step)?(?:son|daughter|father|mother)|wife|husband|brother|sister|widow|lady)\b"
)
_OPENER = re.compile(r"\w+(?:ed|ing|ly)|Despite|Unlike|Like|Although|Amid|Even|Unless|Without")
_ENDS_SUBJECT = re.compile(r", | (?:is|was|has|had|will|said|says|told|[a-z]{2,}ed)\b")
_PLACE_BEFORE = re.compile(r"\b(?:[Ii]n|across|near|(?:state|city|town|province) of) $")
_NOT_A_PERSON = re.compile(r"\b(?:[Tt]he|in|In|across|near) $")

_CHINESE_SPEAKER = (
    rf"(?:^|(?<=[，。：；”」]))([{HAN}]{{2,4}}?)(?:\(.{{1,30}}\))?(?:[今昨][天日]|\d+日|[也还则并又])?"
    rf"(?:{'|'.join(SPEECH_VERBS['zh'])}|提到|解释|说明|补充|呼吁|受访)"
)
_CHINESE_TITLE = rf"(?:^|(?<=[，。：；、）)]))[{HAN}A-Z]{{2,22}}$"
_CHINESE_ROLE_END = tuple("长官人员席理统记任授家师裁卿相事使委手星监揆主")
# Jieba's tags for the nouns and their modifiers that a title is made of.
_TITLE_TAGS = ("n", "j", "b", "eng", "vn", "s", "l")


@dataclass(frozen=True)
class Introduction:
    """`full` is the name with any title before it, and `apposition` a description after it."""

    name: str
    full: str
    apposition: str
    # The article said who this is, though perhaps not in words that can be moved.
    has_role: bool
    sentence: int


@dataclass(frozen=True)
class Mention:
    """Characters `start` to `end` of a sentence stand for someone introduced before it."""

    start: int
    end: int
    short: str
    introduction: Introduction
    # The name as it was introduced, if that can safely take its place.
    completion: str | None

    def is_introduced_by(self, text: str) -> bool:
        return fold(self.introduction.name) in fold(text)

    def is_misled_by(self, text: str) -> bool:
        """Whether the text names someone else who has this surname."""
        first, _, surname = self.introduction.name.rpartition(" ")
        return bool(first and surname in text) and any(
            each not in self.introduction.full and each != "President"
            for each in _capitals_before(surname, text)
        )


class Cast:
    """The people and bodies of one article, whose sentences are read only as far as needed."""

    def __init__(self, analysis: Analysis) -> None:
        self._sentences = [each.text for each in analysis.sentences[:_MOST_SENTENCES]]
        self._language, self._analysed = analysis.language, analysis.sentences
        self._title = analysis.article.title
        self._introduced: dict[str, Introduction] = {}
        self._mentions: list[tuple[Mention, ...]] = []
        self._reading = Lock()
        self._text = " ".join(self._sentences)[:_MOST_CHARS]

    def mentions(self, index: int) -> tuple[Mention, ...]:
        """The first mention of each one that the sentence names only in short."""
        read = {"en": self._english, "zh": self._chinese}.get(self._language)
        if not read or not 0 < index < len(self._sentences):
            return ()
        with self._reading:
            return self._read_up_to(index, read)

    def _read_up_to(
        self, index: int, read: Callable[[int], Iterator[tuple[int, int, Introduction]]]
    ) -> tuple[Mention, ...]:
        while len(self._mentions) <= index:
            number = len(self._mentions)
            found: dict[str, Mention] = {}
            for start, end, introduction in sorted(read(number), key=lambda each: each[0]):
                if introduction.sentence < number and introduction.name not in found:
                    text = self._sentences[number]
                    completion = self._completion(text, start, end, introduction)
                    completion = None if self._analysed[number].mid_quotation else completion
                    mention = Mention(start, end, text[start:end], introduction, completion)
                    found[introduction.name] = mention
            self._mentions.append(tuple(found.values()))
        return self._mentions[index]

    def _completion(
        self, text: str, start: int, end: int, introduction: Introduction
    ) -> str | None:
        before, short, after, full = text[:start], text[start:end], text[end:], introduction.full
        quoted = any(each.start() <= start < each.end() for each in _QUOTATION.finditer(text))
        if quoted or full == short:
            return None
        if self._language == "en":
            surname = short.split()[-1]
            # In "the Veld plan" the name is no longer the person.
            if _INSIDE_PHRASE.search(before) or not self._speaks(surname):
                return None
            if not self._is_only_bearer(surname, introduction):
                return None
            if introduction.apposition and after == ".":
                full = f"{full}, {introduction.apposition}"
            elif introduction.apposition and re.match(rf" (?:also )?(?:{_SAYS})\b", after):
                full = f"{full}, {introduction.apposition},"
        return full if before else full[0].upper() + full[1:]

    def _is_only_bearer(self, surname: str, introduction: Introduction) -> bool:
        """A wrong name is an invented fact, so any sign of a namesake forbids completing it.

        Someone famous is often never named in full, while a relative is.
        """
        earlier = self._sentences[: introduction.sentence]
        own = self._sentences[introduction.sentence]
        if introduction.sentence > 1:
            earlier = [self._title, *earlier]
        if own.count(surname) > 1 or any(surname in text for text in earlier):
            return False
        before = set(_capitals_before(surname, self._text))
        return not _RELATIVE.search(own) and all(each in introduction.full for each in before)

    def _english(self, number: int) -> Iterator[tuple[int, int, Introduction]]:
        text = self._sentences[number]
        for match in _ABBREVIATED.finditer(text) if "(" in text else ():
            full = match[0].removeprefix("The ")
            self._introduced[match[2]] = Introduction(f"({match[2]})", full, "", True, number)
        for name, start, end in self._analysed[number].names:
            before, words = text[max(0, start - 120) : start], name.split()
            known = self._introduced.get(words[-1])
            if len(words) == 1 and known and (name.isupper() or self._is_person(name, before)):
                honorific = _HONORIFIC.search(before)
                yield start - (len(honorific[0]) if honorific else 0), end, known
            elif len(words) == 1 and start:
                # A name that comes first on its own, as "Canada" may, is short for nothing.
                self._introduced.setdefault(name, Introduction(name, name, "", True, 10**9))
            elif len(words) > 1 and not (words[-1].isupper() or _PLACE_BEFORE.search(before)):
                self._introduce(number, words, start, end)

    def _introduce(self, number: int, words: list[str], start: int, end: int) -> None:
        text = self._sentences[number]
        name = " ".join(words[-2:])
        known = self._introduced.get(words[-1])
        # "President Veld" is the Veld already met, and "Eric Veld" another.
        if known and (known.name == name or words[-2] in known.full or known.sentence > number):
            return
        head = text[: end - len(name)]
        title = _TITLE.search(head, max(0, len(head) - 120))
        full = text[title.start() if title else start : end]
        first, _, rest = full.partition(" ")
        opens_sentence = not text[: end - len(full)].strip('"“ ')
        if first.lower() in FUNCTION_WORDS["en"] or first.endswith("day"):
            full = rest
        elif opens_sentence and first in ("Former", "Acting"):
            full = f"{first.lower()} {rest}"
        elif full != name and not _is_whole_title(text[: end - len(full)], full, name):
            full = name
        elif opens_sentence and full == name and not _ENDS_SUBJECT.match(text, end):
            return  # As in "Despite Veld's denial", the first word may be no name at all.
        if (full.split()[0].endswith(".") and full == name) or text[end : end + 1] == "-":
            return  # Only a part of the name is at hand.
        after = _APPOSITION.match(text, end)
        has_role = full != name or bool(after or _ROLE_ALONE.search(head[-40:]))
        apposition = after[1] if after and full == name else ""
        introduction = Introduction(name, full, apposition, has_role, number)
        self._introduced[words[-1]] = introduction
        # Chinese and Korean names put the surname first.
        for word in words[-3:-1]:
            if len(word) <= 5 and self._says(word):
                self._introduced.setdefault(word, introduction)

    def _says(self, word: str) -> bool:
        return any(
            _BOUNDARY.match(self._text, start) and _THEN_SAYS.match(self._text, end)
            for start, end in _uses(word, self._text)
        )

    def _is_person(self, surname: str, before: str) -> bool:
        """Neither "the House" nor "in Korea" is short for any name."""
        return not _NOT_A_PERSON.search(before) and f" {surname.lower()} " not in self._text

    def _speaks(self, surname: str) -> bool:
        return not surname.isupper() and any(
            _SPEAKER_BEFORE.search(self._text, max(0, start - 12), start)
            or _SPEAKER_AFTER.match(self._text, end)
            for start, end in _uses(surname, self._text)
            if _BOUNDARY.match(self._text, end)
        )

    def _chinese(self, number: int) -> Iterator[tuple[int, int, Introduction]]:
        text = fold(self._sentences[number])
        for match in re.finditer(_CHINESE_SPEAKER, text):
            if match[1] not in self._introduced and (found := self._first_named(match[1], number)):
                self._introduced[match[1]] = found
        for name, introduction in self._introduced.items():
            start = text.find(name)
            if start >= 0 and not text[:start].endswith(_CHINESE_ROLE_END):
                yield start, start + len(name), introduction

    def _first_named(self, name: str, number: int) -> Introduction | None:
        """Chinese gives a name whole every time, and the title only once."""
        for earlier, written in enumerate(self._sentences[:number]):
            text = fold(written)
            if (start := text.find(name)) < 0:
                continue
            if not text[:start].endswith(_CHINESE_ROLE_END):
                return None
            title = re.search(_CHINESE_TITLE, text[:start])
            first = title.start() if title and _is_title(title[0]) else start
            end = start + len(name)
            return Introduction(written[start:end], written[first:end], "", True, earlier)
        return None


@lru_cache(maxsize=64)
def cast_of(analysis: Analysis) -> Cast:
    """Fusion asks for the mentions that extraction has just found."""
    return Cast(analysis)


def _is_whole_title(before: str, full: str, name: str) -> bool:
    """Whether what stands before a name is its title, and all of it.

    It is not in "Despite Ann Lee", "Senators Ann Lee and" or "prosecutor of Lyr Ann Lee".
    """
    words = full.removesuffix(name).split()
    if before.endswith((" of ", "'s ", "’s ")) or words[-1].endswith("s"):
        return False
    if before.strip('"“ '):
        return True
    is_role = words[-1].endswith(".") or re.fullmatch(_ROLE_WORD, words[-1].lower())
    return bool(is_role) and not _OPENER.fullmatch(words[0])


def _is_title(text: str) -> bool:
    import rjieba

    return all(tag.startswith(_TITLE_TAGS) or word in "前兼副" for word, tag in rjieba.tag(text))


def _uses(name: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the name stands. Compiling a pattern for each name would cost more than the search."""
    start = text.find(name)
    while start >= 0:
        yield start, start + len(name)
        start = text.find(name, start + 1)


def _capitals_before(surname: str, text: str) -> Iterator[str]:
    """The capitalised words that stand straight before the surname, less honorifics and days."""
    for start, end in _uses(f" {surname}", text):
        word = text[max(0, start - 30) : start].rpartition(" ")[2].lstrip('"“(')
        is_name = word.isalpha() and is_name_part(word) and not word.endswith("day")
        if is_name and _BOUNDARY.match(text, end):
            yield word
