"""Bytes to text."""

import io
import re
from typing import IO, Any

import chardet
from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import any_specified_encoding, iana_name

from newsloom.errors import InputError

SAMPLE_BYTES = 4 * 2**20
# Stands where a byte is not in the file's encoding, so that only its record is refused.
UNDECODABLE = "[\udc80-\udcff]"
NOT_TEXT = "is binary, or text in an unknown or mixed encoding; save it as UTF-8 text"

_UNICODE = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# The usual encoding of each script. With every rare one as well, short texts are misread.
_UNDECLARED = ["cp1252", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp874"]
_UNDECLARED += ["cp1251", "koi8-r", "cp1253", "cp1255", "cp1256"]
# Some of these accept any bytes. Below this, chardet has found no language in the result.
_LEAST_CONFIDENCE = 0.035
# As in browsers: text labelled gb2312 or Big5 uses the characters that Windows added.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "latin_1": "cp1252"}
_SUPERSETS |= {"shift_jis": "cp932", "euc_kr": "cp949", "ascii": "cp1252"}
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a\udc80-\udcff]")


def _find_encoding(sample: bytes, charset: str | None) -> str:
    """Valid Unicode outranks the server's `charset`, which outranks the markup's (RFC 7303)."""
    in_markup = any_specified_encoding(sample) if _MARKUP.match(sample) else None
    names = (iana_name(name, strict=False) for name in (charset, in_markup) if name)
    declared = next((n for n in names if n in IANA_SUPPORTED and not n.startswith("utf")), None)
    guess = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES + 1,
        include_encodings=_UNICODE if declared else _UNICODE + _UNDECLARED,
        no_match_encoding=None,
        compat_names=False,
    )
    found = guess["encoding"] if guess["confidence"] >= _LEAST_CONFIDENCE else None
    return found or (_SUPERSETS.get(declared, declared) if declared else "utf-8")


def is_binary(start: str) -> bool:
    return len(_NOT_TEXT.findall(start)) > max(3, len(start) // 20) or start[:2] == "\0\0"


def open_text(stream: IO[bytes], charset: str | None = None) -> IO[str]:
    """The stream's text, with every kind of line end as a newline. Reads only its start ahead."""
    sample = stream.read(SAMPLE_BYTES)
    end = len(sample)
    if end == SAMPLE_BYTES:
        # No encoding has a space or a punctuation mark in the middle of a character.
        end = next((at for at in range(end, 0, -4) if sample[at - 1] < 0x30), end)
    encoding = _find_encoding(sample[:end], charset)
    return io.TextIOWrapper(rewind(sample, stream), encoding, "surrogateescape")


def decode(content: bytes, charset: str | None) -> str:
    """The text of a part of a file, such as a mail's body."""
    text = open_text(io.BytesIO(content), charset).read()
    if is_binary(text):
        raise InputError(NOT_TEXT)
    return text


def rewind(start: bytes, rest: IO[bytes]) -> IO[bytes]:
    """Pipes cannot seek, so what was read ahead is served again."""
    return io.BufferedReader(_Rewound(start, rest))


class _Rewound(io.RawIOBase):
    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
