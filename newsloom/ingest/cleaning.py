"""Text that every database can store and every terminal can print."""

import re
import unicodedata

# Colour codes, control characters that are not white space, and byte-order marks.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,30}m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff]")
_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_HAN = re.compile(r"[\u4e00-\u9fff]")


def clean_text(text: str) -> str:
    """Clean text comes back unchanged, so that offsets count in the text as given."""
    return _LONE_SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))


def clean_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(clean_text(text).split()))


def join_paragraphs(paragraphs: list[str]) -> str:
    return "\n\n".join(filter(None, map(clean_line, paragraphs)))


def is_chinese(text: str) -> bool:
    """Whether the text is written in Chinese characters, which some Japanese is too."""
    return len(_HAN.findall(text)) > len(text) / 4


def quoted(value: object) -> str:
    """A user's value, short and safe enough for a one-line message."""
    return repr(value if len(str(value)) <= 60 else str(value)[:60] + "…")
