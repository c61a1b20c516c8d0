"""Sentence boundaries, as offsets into the text as given."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from newsloom.models.text.furniture import dateline_length
from newsloom.models.text.words import FUNCTION_WORDS, UNSPACED_LANGUAGES

Bounds = tuple[int, int]

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_WIDEST_WRAP = 132
_NARROWEST_WRAP = 16
# The segmenter's time grows faster than its input, so a huge paragraph goes in by pieces.
_PIECE_CHARS = 16_000
_LONGEST_QUOTATION = 700
_ENCLOSING_MARK = re.compile(r"""[“”‘’`「」『』《》()（）\[\]"']|-(?=-)|(?<=-)-""")
_STRAY_MARK = re.compile(r"""(?:[“‘`「『《(（\[]+|(?<=\s)["'])\s*$""")
_CLOSING_MARK = re.compile(r"""(?<=[.?!])["”’'](?!\S)""")
_TIME_ZONE_OR_DAY = re.compile(r"(?:Eastern|Central|Pacific|[A-Z]{1,3}T|UTC|[A-Z][a-z]+day)\b")
_ABBREVIATION = re.compile(
    r"\b(?:Ms|Mx|Spc|Pfc|Cpl|Sgt|Lt|Col|Maj|Brig|Cmdr|Adm|Supt|Det|Insp|Atty|Sens|Reps|Govs|Msgr"
    r"|Ft|Mt|vs?)\.$"
)
# After a short capitalised word and a full stop: a day, as in "(Jan. 5)", or a plain word.
_SHORT_FORM = re.compile(r"\b[A-Z][a-z]{0,4}\.$")
_LOWER_CASE_NAME = r"(?:d[aeiu]|del|van|von|al|el|bin|ben)[ -][A-Z]"
_GOES_ON = re.compile(rf"\d\d?\)|(?!{_LOWER_CASE_NAME})[a-z]+\b")
_SENTENCE_END = re.compile(r"""[.?!。！？…]["”’'」』)）]*$""")
_QUOTE_END = re.compile(r"""[?!](?:["”’']|'')$""")
SPEECH_VERB = (
    "said|says|asked|asks|added|adds|shouted|yelled|screamed|replied|wrote|tweeted|posted|"
    "demanded|exclaimed|told|cried|wondered|responded|answered|recalled|called|chanted"
)
_SPEAKER = re.compile(
    rf"(?:(?:[A-Z][\w.'’-]* ){{1,4}}(?:{SPEECH_VERB})\b(?! that)(?! (?:he|she|it|they)\b))|[a-z]"
)
_CHINESE_SPEAKER = re.compile(
    r"[^“”。！？：]{1,50}(?:说|说道|表示|称|介绍|问|感慨|指出|坦言|认为|告诉记者|强调)。$"
)
_MISSED_STOP = re.compile(
    r"\.(?:(?<=\.[A-Za-z]\.)\s+(?=(?:The|He|She|It|They|We|But|However|This|That|There)\s+[a-z])"
    rf"|(?<= no\.)\s+(?=[A-Z])|(?<=[a-z]{{4}}\.)\s+(?={_LOWER_CASE_NAME}))"
)
_GLUED_CHINESE_QUOTE = re.compile(r"[。！？][”」]")
# The segmenter misses these. Quotations and brackets are matched to skip them.
_STOP_BEFORE_ASCII = re.compile(r"“[^“”]*”|（[^（）]*）|《[^《》]*》|([。！？])(?=[\da-z])")
# The segmenter would cut "D-N.Y." in two, but it knows "N.Y." after a space.
_HYPHEN_BEFORE_INITIALS = re.compile(r"-(?=[A-Z]\.[A-Z]\.)")
_ODD_SPACE = re.compile(r"[^\S ]")


def split_sentences(text: str, language: str) -> list[Bounds]:
    """Start and end of each sentence, without the white space around it."""
    bounds: list[Bounds] = []
    for start, end in _paragraphs(text, language):
        # Every replacement keeps the length, so offsets hold.
        paragraph = text[start:end]
        if not paragraph.isprintable():
            paragraph = _ODD_SPACE.sub(" ", paragraph)
        bounds += [(start + a, start + b) for a, b in _split_paragraph(paragraph, language)]
    return bounds


def sentence_texts(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text, language)]


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-8:]) is not None


def _paragraphs(text: str, language: str) -> Iterator[Bounds]:
    """A line break ends a paragraph, unless it only wraps a long line."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    if not lines:
        return
    widths = sorted(len(line[0].rstrip()) for line in lines)
    # One long address does not change the width that the rest was wrapped at.
    width = widths[-1 - len(widths) // 10]
    start = lines[0].start()
    for line, following in pairwise(lines):
        adjacent = text[line.end() : following.start()] in ("\n", "\r\n", "\r")
        if not (adjacent and _wraps(line[0].rstrip(), following[0].lstrip(), width, language)):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def _wraps(line: str, following: str, width: int, language: str) -> bool:
    wrapped_text = _NARROWEST_WRAP <= width <= _WIDEST_WRAP
    if language in UNSPACED_LANGUAGES:
        return line[-1] in "，、" or (wrapped_text and len(line) >= 0.9 * width)
    first, last = following.split(None, 1)[0], line.rsplit(None, 1)[-1]
    if following[0].islower() or line[-1] == "," or last in FUNCTION_WORDS["en"]:
        return True
    opens_sentence = first.istitle() and first.lower() in FUNCTION_WORDS["en"]
    if opens_sentence and not ends_sentence(line) and line[-1].isalnum():
        return False
    return wrapped_text and len(line) + 1 + len(first) > 0.85 * width


def _split_paragraph(paragraph: str, language: str) -> list[Bounds]:
    indent = len(paragraph) - len(paragraph.lstrip())
    body = indent + dateline_length(paragraph[indent:])
    cuts = {len(paragraph), *_segment_by_pieces(paragraph, body, language)}
    missed = {"en": _MISSED_STOP, "zh": _GLUED_CHINESE_QUOTE}.get(language)
    if missed:
        cuts.update(match.end() for match in missed.finditer(paragraph, body))
    if language in UNSPACED_LANGUAGES:
        cuts.update(match.end() for match in _STOP_BEFORE_ASCII.finditer(paragraph) if match[1])

    bounds: list[Bounds] = []
    for start, end in pairwise([0, *sorted(cuts)]):
        piece = paragraph[start:end]
        sentence = piece.strip()
        if not sentence:
            continue
        start += len(piece) - len(piece.lstrip())
        end = start + len(sentence)
        if bounds and _continues(paragraph[max(0, bounds[-1][1] - 6) : bounds[-1][1]], sentence):
            start = bounds.pop()[0]
        bounds.append((start, end))
    return bounds


def _segment(text: str, language: str) -> Iterator[int]:
    """The segmenter keeps a quotation whole, so one unclosed mark would swallow the rest."""
    longest = _LONGEST_QUOTATION // (3 if language in UNSPACED_LANGUAGES else 1)
    text = _HYPHEN_BEFORE_INITIALS.sub(" ", text)
    for sentence in sentencex.get_sentence_boundaries(language, text):
        start, whole = sentence["start_index"], sentence["text"]
        ends = [len(whole)]
        if len(whole) > longest:
            unquoted = _ENCLOSING_MARK.sub(" ", whole)
            ends = [p["end_index"] for p in sentencex.get_sentence_boundaries(language, unquoted)]
        for end in ends:
            # A mark that opens the next sentence is sometimes left on this one.
            stray = _STRAY_MARK.search(whole, max(0, end - 4), end)
            cut = start + (stray.start() if stray else end)
            yield cut + bool(_CLOSING_MARK.match(text, cut))


def _segment_by_pieces(paragraph: str, start: int, language: str) -> Iterator[int]:
    """A piece's last sentence may be unfinished, so it is read again with the next piece."""
    while len(paragraph) - start > _PIECE_CHARS:
        piece = paragraph[start : start + _PIECE_CHARS]
        cuts = [cut for cut in _segment(piece, language) if 0 < cut < len(piece.rstrip())]
        cuts = cuts or [max(map(piece.rfind, " ，")) + 1 or len(piece)]
        yield from (start + cut for cut in cuts)
        start += cuts[-1]
    yield from (start + cut for cut in _segment(paragraph[start:], language))


def _continues(ending: str, sentence: str) -> bool:
    """Whether `sentence` belongs to the one before it, as a speaker does to a quotation."""
    if sentence[0] in "，、；）)」”,;" or _ABBREVIATION.search(ending):
        return True
    if _SHORT_FORM.search(ending) and _GOES_ON.match(sentence):
        return True
    if ending.endswith(("a.m.", "p.m.")):
        return _TIME_ZONE_OR_DAY.match(sentence) is not None
    if _QUOTE_END.search(ending):
        return _SPEAKER.match(sentence) is not None
    return ending[-1] in "”」" and _CHINESE_SPEAKER.match(sentence) is not None
