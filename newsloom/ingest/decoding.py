"""Bytes to text."""

import io
from typing import IO, Any

from charset_normalizer import from_bytes

from newsloom.errors import InputError

SAMPLE_BYTES = 4 * 2**20
# Stands where a byte is not in the file's encoding, so that only its record is refused.
UNDECODABLE = "[\udc80-\udcff]"

_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "gb18030", "cp950", "cp932", "cp949", "cp1251"),
]


def find_encoding(sample: bytes) -> str:
    match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("is binary, or text in an unknown encoding; save it as UTF-8 text")
    return match.encoding


def open_text(stream: IO[bytes]) -> IO[str]:
    """The stream's text, with every kind of line end as a newline. Reads only its start ahead."""
    sample = stream.read(SAMPLE_BYTES)
    end = len(sample)
    if end == SAMPLE_BYTES:
        # No encoding has a space or a punctuation mark in the middle of a character.
        end = next((at for at in range(end, 0, -4) if sample[at - 1] < 0x30), end)
    rewound = io.BufferedReader(_Rewound(sample, stream))
    return io.TextIOWrapper(rewound, find_encoding(sample[:end]), "surrogateescape")


class _Rewound(io.RawIOBase):
    """Pipes cannot seek, so what was read ahead is served again."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
