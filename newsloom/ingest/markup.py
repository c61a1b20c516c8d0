"""The text of a piece of HTML."""

import re
from collections.abc import Collection

from lxml import etree

from newsloom.ingest.cleaning import clean_text, join_paragraphs

BLOCKS = frozenset(
    re.findall(
        r"\w+",
        "address article aside blockquote br caption dd div dl dt footer h1 h2 h3 h4 h5 h6 header "
        "hr li main ol p pre section table tr ul",
    )
)
NOT_PROSE = frozenset(
    re.findall(r"\w+", "audio button figcaption head iframe noscript rt script style svg video")
)
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u3001-\u9fff\uff01-\uff5e])\n[ \t]*(?=[\u3001-\u9fff])")


def html_to_text(html: str, skip: Collection[str] = ()) -> str:
    """Paragraphs with a blank line between them, less the elements named in `skip`."""
    reader = _TextReader(NOT_PROSE | set(skip))
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    parser.feed(b"<body>" + clean_text(html).encode())
    return parser.close()


class _TextReader:
    """Takes the parser's events. With no tree, no depth of unclosed tags loses text."""

    def __init__(self, skipped: Collection[str]) -> None:
        self._skipped = skipped
        self._skipping = 0
        self._paragraphs: list[list[str]] = [[]]

    def start(self, tag: str, attributes: object) -> None:
        self._skipping += tag in self._skipped
        self._separate(tag)

    def end(self, tag: str) -> None:
        self._skipping -= tag in self._skipped
        self._separate(tag)

    def data(self, text: str) -> None:
        if not self._skipping:
            self._paragraphs[-1].append(text)

    def close(self) -> str:
        return join_paragraphs([_WRAP_IN_CHINESE.sub("", "".join(p)) for p in self._paragraphs])

    def _separate(self, tag: str) -> None:
        if tag in BLOCKS:
            self._paragraphs.append([])
        elif tag in ("td", "th"):
            self.data(" ")


def tag_events(markup: str) -> list[tuple[str, dict[str, str] | None]]:
    """Each tag with its attributes, named in lower case, and with None where it ends.

    An HTML parser forgives bare ampersands and knows no DTD, so it also suits hand-written XML.
    """
    parser = etree.HTMLPullParser(("start", "end"), encoding="utf-8")
    parser.feed(clean_text(markup).encode())
    parser.close()
    return [
        (element.tag, dict(element.attrib) if event == "start" else None)
        for event, element in parser.read_events()
    ]
