"""An analysis as bytes, so that no other process, view or version has to read the article again.

It holds numbers alone, at full precision, so a restored analysis is the very same as a fresh one.
Tokens, numbers and names are left out: they are cheap, or are needed for few sentences.
"""

import hashlib
import struct
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import numpy as np

from newsloom import __version__, lexical
from newsloom.domain import Span
from newsloom.lexical.scripts import Script
from newsloom.lexical.words import tidy_space
from newsloom.models.text.analysis import AnalysedSentence, Analysis
from newsloom.models.text.judge import KINDS, NEEDS

# The properties of `Analysis` that are stored, each if it has been worked out.
_PARTS = ("sentences", "headline", "sketch", "script")
# A stamp, and the size of each part or -1.
_HEAD = struct.Struct(f"<8s{len(_PARTS)}i")
_SENTENCE = np.dtype(
    [
        *(("start", "<i4"), ("end", "<i4"), ("paragraph", "<i4"), ("mid_quotation", "?")),
        *(("worth", "<f8"), ("kinds", "<f4", len(KINDS)), ("needs", "<f4", len(NEEDS))),
    ]
)


def restore_analysis(analysis: Analysis, stored: bytes) -> None:
    """Give the analysis the parts that it lacks, unless another judge or other code made them."""
    known = vars(analysis)
    for name, content in _parts(analysis, stored).items():
        if name not in known:
            known[name] = _decode(analysis, name, content)


def pack_analysis(analysis: Analysis, stored: bytes = b"") -> bytes | None:
    """All that is known of the article, or None if `stored` has it already."""
    parts, known = _parts(analysis, stored), vars(analysis)
    if not (new := [name for name in _PARTS if name in known and name not in parts]):
        return None
    parts |= {name: _encode(name, known[name]) for name in new}
    sizes = (len(parts[name]) if name in parts else -1 for name in _PARTS)
    return _HEAD.pack(_stamp(analysis), *sizes) + b"".join(parts.get(name, b"") for name in _PARTS)


def _parts(analysis: Analysis, stored: bytes) -> dict[str, bytes]:
    if not stored.startswith(_stamp(analysis)):
        return {}
    parts, start = {}, _HEAD.size
    for name, size in zip(_PARTS, _HEAD.unpack_from(stored)[1:], strict=True):
        if size >= 0:
            parts[name], start = stored[start : start + size], start + size
    return parts


def _encode(name: str, value: Any) -> bytes:
    if name == "sketch":
        return np.array(value, "<i4").tobytes()
    if name == "script":
        return (value or "").encode()
    sentences: Sequence[AnalysedSentence] = value if name == "sentences" else [value] * bool(value)
    rows = [
        (s.span.start, s.span.end, s.paragraph, s.mid_quotation, s.worth, s.kinds, s.needs)
        for s in sentences
    ]
    return np.array(rows, _SENTENCE).tobytes()


def _decode(analysis: Analysis, name: str, content: bytes) -> Any:
    if name == "sketch":
        return np.frombuffer(content, "<i4").tolist()
    if name == "script":
        return Script(content.decode()) if content else None
    if name == "headline":
        return next(iter(_sentences(analysis, "title", content)), None)
    return _sentences(analysis, "text", content)


def _sentences(
    analysis: Analysis, field: Literal["text", "title"], content: bytes
) -> tuple[AnalysedSentence, ...]:
    article, language, rows = analysis.article, analysis.language, np.frombuffer(content, _SENTENCE)
    text = getattr(article, field)
    plain = rows[["start", "end", "paragraph", "mid_quotation", "worth"]].tolist()
    return tuple(
        AnalysedSentence(
            tidy_space(text[start:end]),
            Span(article.id, start, end, field),
            *(language, paragraph, inside, kinds, needs, worth),
        )
        for (start, end, paragraph, inside, worth), kinds, needs in zip(
            plain, rows["kinds"].copy(), rows["needs"].copy(), strict=True
        )
    )


def _stamp(analysis: Analysis) -> bytes:
    judge = analysis.judge.version if analysis.judge else ""
    return hashlib.sha256(f"{_READING_CODE} {analysis.language} {judge}".encode()).digest()[:8]


def _reading_code() -> str:
    """A digest of the source, since a number to raise by hand would one day be forgotten."""
    digest = hashlib.sha256(f"{__version__} {version('sentencex')} {version('opencc')}".encode())
    for folder in (Path(__file__).parent, Path(lexical.__file__).parent):
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()


# Taken on import, because an upgrade may replace the files under a running process.
_READING_CODE = _reading_code()
