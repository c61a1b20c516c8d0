"""Sentence boundaries, as offsets into the text as given."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import sentencex

from newsloom.lexical.scripts import fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS, SPEECH_VERBS
from newsloom.lexical.words import OPENING_QUOTES, UNSPACED_LANGUAGES

Bounds = tuple[int, int]

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_WIDEST_WRAP = 132
_NARROWEST_WRAP = 16
# The segmenter's time grows faster than its input, so a huge paragraph goes in by pieces.
_PIECE_CHARS = 16_000
_LONGEST_QUOTATION = 700
_ENCLOSING_MARK = re.compile(r"""[“”‘’`「」『』《》()（）\[\]"']|-(?=-)|(?<=-)-""")
_STRAY_MARK = re.compile(r"""(?:[“‘`「『《(（\[]+|(?<=\s)["'’])\s*$""")
_CLOSING_MARK = re.compile(r"""(?<=[.?!])["”’'](?!\S)""")
_TIME_ZONE_OR_DAY = re.compile(r"(?:Eastern|Central|Pacific|[A-Z]{1,3}T|UTC|[A-Z][a-z]+day)\b")
_ABBREVIATION = re.compile(
    r"\b(?:Ms|Mx|Spc|Pfc|Cpl|Sgt|Lt|Col|Maj|Brig|Cmdr|Adm|Supt|Det|Insp|Atty|Sens|Reps|Govs|Msgr"
    r"|Ft|Mt|vs?)\.$|[)—–-](?:[A-Z]|Sen|Rep|Gov|Gen|Dr|Mrs?|St)\.$"
)
# After a short capitalised word and a full stop: a day, as in "(Jan. 5)", or a plain word.
_SHORT_FORM = re.compile(r"\b[A-Z][a-z]{0,4}\.$")
_LOWER_CASE_NAME = r"(?:d[aeiu]|del|van|von|al|el|bin|ben)[ -][A-Z]"
_GOES_ON = re.compile(rf"\d\d?\)|(?!{_LOWER_CASE_NAME})[a-z]+\b")
_SENTENCE_END = re.compile(r"""[.?!。！？…]["”’'」』)）]*$""")
_QUOTE_END = re.compile(r"""[?!](?:["”’']|'')$""")
SPEECH_VERB = "|".join(SPEECH_VERBS["en"])
_SPEAKER = re.compile(
    rf"(?:(?:[A-Z][\w.'’-]* ){{1,4}}(?:{SPEECH_VERB})\b(?! that)(?! (?:he|she|it|they)\b))|[a-z]"
)
_CHINESE_SPEAKER = re.compile(
    rf"[^“”「」。！？：]{{1,50}}(?:{'|'.join(SPEECH_VERBS['zh'])})(?:道|记者)?。$"
)
_MISSED_STOP = re.compile(
    r"\.(?:(?<=\.[A-Za-z]\.)\s+(?=(?:The|He|She|It|They|We|But|However|This|That|There)\s+[a-z])"
    rf"|(?<= no\.)\s+(?=[A-Z])|(?<=[a-z]{{4}}\.)\s+(?={_LOWER_CASE_NAME}))"
)
# The segmenter joins a whole sentence in brackets to the next one.
_ASIDE = re.compile(r"""\((?<![\w,] \()[A-Z][^()]{15,400}[a-z\d]{2}[.?!][”"]?\) (?=[A-Z“"])""")
# A news flash opens with its headline in these brackets, and a report with its credit.
BRACKETED_LABEL = re.compile(r"\s*【[^【】]{1,80}】")
# A quoted cry or question that is the object of a verb, as in 高喊“下台！”要他辞职, ends nothing.
_EMBEDDED_CRY = re.compile(
    r"(?<=[\u4e00-\u9fff])[“「][^“”「」。]{1,30}[！？][”」](?=[\u4e00-\u9fff])"
)
_GLUED_CHINESE_QUOTE = re.compile(r"[。！？][”」]")
# The segmenter misses these. Quotations and brackets are matched to skip them.
_STOP_BEFORE_ASCII = re.compile(r"“[^“”]*”|（[^（）]*）|《[^《》]*》|([。！？])(?=[\da-z])")
# The segmenter would cut "D-N.Y." in two, but it knows "N.Y." after a space.
_HYPHEN_BEFORE_INITIALS = re.compile(r"-(?=[A-Z]\.[A-Z]\.)")
# Pages lose the space between paragraphs: "the operation.German prosecutors".
_GLUED_STOP = re.compile(
    r"""[.?!](?<=[a-z\d)%”"].)[”’"]?(?=[A-Z][A-Za-z]|[AI] |“\w)(?!(?i:com|net|org)\b)"""
)
# A single mark opens a quotation only if one closes it, and never in '80s or 'em.
_SINGLE_MARK = re.compile(
    r"""((?<!\w)['‘](?!\d\d(?:s\b|\b(?![,.]\d))|(?:em|til|n|cause|tis)\b)(?=[^\s'])"""
    r"""(?:[^'‘’]|(?<=\w)['’](?=\w)){1,700}+(?<=\S)['’]|'')|‘|(?<!\w)['’]|['’](?!\w)"""
)
# Beside Chinese full stops, a dot parts a foreign name or follows an initial.
_LONE_DOT = re.compile(r"(?<!\.)[.．‧](?!\.)")
# The quotation before it is a title or a slogan, inside the sentence.
_AFTER_TITLE = re.compile("的|为(?:题|主题|由|名)|等(?![到待])")
_STRAIGHT_QUOTATION = re.compile(r'"([^"]*)"')
_QUOTATION_MARK = re.compile(r"""[“”「」"]|``|''""")
# An unclosed quotation mark is believed for this many more sentences.
_QUOTED_SENTENCES = 4
_BREAKS_OFF = re.compile(
    r"(?:(?:\.\.\.|…|⋯|\. \. \.)[\])）》.。]?|[《(（\[【][詳详]全文[.…]*[》)）\]】])$"
)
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


def breaks_off(text: str) -> bool:
    """Whether the text ends as a teaser does when its feed cuts it short."""
    return _BREAKS_OFF.search(text[-12:]) is not None


def mid_quotations(sentences: Sequence[str], language: str) -> Iterator[bool]:
    """For each sentence, whether it starts inside a quotation, with no mark of its own."""
    believed = 0
    for text in sentences:
        inside, believed = believed > 0, max(believed - 1, 0)
        is_open = inside
        for number, mark in enumerate(_QUOTATION_MARK.finditer(text)):
            at = mark.start()
            if mark[0] != '"':
                is_open = mark[0] in OPENING_QUOTES
            elif language in UNSPACED_LANGUAGES:
                is_open = at == 0 or not is_open
            else:
                is_open = at == 0 or text[at - 1] in " \n([—:-"
            if number == 0:
                # A first mark that closes shows a quotation, however far back it opened.
                inside = not is_open and (inside or not text[at - 1].isdigit())
            believed = _QUOTED_SENTENCES * is_open
        yield inside


def _paragraphs(text: str, language: str) -> Iterator[Bounds]:
    """A line break ends a paragraph, unless it only wraps a long line."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    if not lines:
        return
    widths = sorted(len(line[0].rstrip()) for line in lines)
    # One long address does not change the width that the rest was wrapped at.
    width = widths[-1 - len(widths) // 10]
    # Lines of like length may be teasers without full stops. Wrapped prose has full stops.
    if not ends_sentence(lines[-1][0].rstrip()) and not any(
        line[0].lstrip()[0].islower() or "。" in line[0] for line in lines
    ):
        width = 0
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
        full = wrapped_text and len(line) >= 0.9 * width and not breaks_off(line)
        return full or line[-1] in "，、"
    first, last = following.split(None, 1)[0], line.rsplit(None, 1)[-1]
    if following[0].islower() or line[-1] == "," or last in FUNCTION_WORDS["en"]:
        return True
    opens_sentence = first.istitle() and first.lower() in FUNCTION_WORDS["en"]
    if breaks_off(line) or (opens_sentence and not ends_sentence(line) and line[-1].isalnum()):
        return False
    return wrapped_text and len(line) + 1 + len(first) > 0.85 * width


def _split_paragraph(paragraph: str, language: str) -> list[Bounds]:
    if language in UNSPACED_LANGUAGES:
        paragraph = fold(_STRAIGHT_QUOTATION.sub(r"“\1”", paragraph))
        if "。" in paragraph:
            paragraph = _LONE_DOT.sub("·", paragraph)
    cuts = {len(paragraph), *_segment_by_pieces(paragraph, language)}
    missed = {"en": _MISSED_STOP, "zh": _GLUED_CHINESE_QUOTE}.get(language)
    if missed:
        cuts.update(match.end() for match in missed.finditer(paragraph))
    if language in UNSPACED_LANGUAGES:
        cuts.update(match.end() for match in _STOP_BEFORE_ASCII.finditer(paragraph) if match[1])
        cuts -= {match.end() for match in _EMBEDDED_CRY.finditer(paragraph, 0, len(paragraph) - 1)}
        if label := BRACKETED_LABEL.match(paragraph):
            cuts = {label.end(), *(cut for cut in cuts if cut > label.end())}
    else:
        cuts.update(_glued_stops(paragraph, language))
        cuts.update(aside.end() for aside in _ASIDE.finditer(paragraph))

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


def _glued_stops(paragraph: str, language: str) -> Iterator[int]:
    for stop in _GLUED_STOP.finditer(paragraph):
        word = paragraph[max(0, stop.start() - 40) : stop.start() + 1].rpartition(" ")[2]
        is_address = "://" in word or "@" in word or word.startswith("www.")
        # With a space, the segmenter can tell a full stop from the one in "Prof.Okoro".
        word = word[word.rfind(".", 0, -1) + 1 :]
        spaced = f"{word} {paragraph[stop.end() : stop.end() + 12]}"
        if not is_address and len(sentencex.segment(language, spaced)[0]) <= len(word) + 1:
            yield stop.end()


def _segment(text: str, language: str) -> Iterator[int]:
    """The segmenter keeps a quotation whole, so one unclosed mark would swallow the rest."""
    longest = _LONGEST_QUOTATION // (3 if language in UNSPACED_LANGUAGES else 1)
    plain = _HYPHEN_BEFORE_INITIALS.sub(" ", text)
    if "'" in plain or "‘" in plain:
        plain = _SINGLE_MARK.sub(lambda mark: mark[1] or " ", plain)
    for sentence in sentencex.get_sentence_boundaries(language, plain):
        start = sentence["start_index"]
        whole = text[start : sentence["end_index"]]
        ends = [len(whole)]
        if len(whole) > longest:
            unquoted = _ENCLOSING_MARK.sub(" ", whole)
            ends = [p["end_index"] for p in sentencex.get_sentence_boundaries(language, unquoted)]
        for end in ends:
            # A mark that opens the next sentence is sometimes left on this one.
            stray = _STRAY_MARK.search(whole, max(0, end - 4), end)
            cut = start + (stray.start() if stray else end)
            yield cut + bool(_CLOSING_MARK.match(text, cut))


def _segment_by_pieces(paragraph: str, language: str) -> Iterator[int]:
    """A piece's last sentence may be unfinished, so it is read again with the next piece."""
    start = 0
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
    return ending[-1] in "”」" and bool(
        _CHINESE_SPEAKER.match(sentence) or _AFTER_TITLE.match(sentence)
    )
