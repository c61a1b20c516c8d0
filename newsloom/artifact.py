"""Learned state as one immutable safetensors file, which holds arrays and JSON but never code."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
import safetensors.numpy

from newsloom.errors import ModelError
from newsloom.kinds import METHODS, TRAINED_LANGUAGES, Kind

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("weights")
_LARGEST_HEADER = 100_000_000  # The safetensors format's own limit.


@dataclass(frozen=True)
class Card:
    """What an artifact is, and how it came to be. `encoder` is the pretrained model it needs."""

    kind: Kind
    method: str
    language: str
    encoder: str | None
    settings: dict[str, Any] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def slot(self) -> str:
        """One version is active in each slot."""
        return slot_name(self.kind, self.method, self.language)


@dataclass(frozen=True, eq=False)
class Artifact:
    card: Card
    arrays: dict[str, np.ndarray]

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(json.dumps(asdict(self.card), sort_keys=True).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name} {array.dtype} {array.shape}".encode())
            digest.update(array.tobytes())
        return digest.hexdigest()

    @property
    def id(self) -> str:
        return version_id(self.card, self.checksum)

    def with_card(self, **changes: Any) -> Self:
        return replace(self, card=replace(self.card, **changes))

    def to_bytes(self) -> bytes:
        header = {"format": FORMAT_VERSION, "checksum": self.checksum, "card": asdict(self.card)}
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        return safetensors.numpy.save(arrays, {"newsloom": json.dumps(header, sort_keys=True)})

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        """Load and verify. `name` says in errors where the bytes came from."""
        card, checksum = read_card(BytesIO(content), name)
        try:
            artifact = cls(card, safetensors.numpy.load(content))
        except (safetensors.SafetensorError, KeyError, TypeError) as error:
            raise ModelError(f"{name} is corrupt ({error}); export or train it again") from error
        if artifact.checksum != checksum:
            raise ModelError(f"{name} is corrupt (wrong checksum); export or train it again")
        return artifact


def slot_name(kind: Kind, method: str, language: str) -> str:
    return f"{kind}-{method}-{language}"


def version_id(card: Card, checksum: str) -> str:
    return f"{card.slot}-{checksum[:12]}"


def read_card(file: BinaryIO, name: str) -> tuple[Card, str]:
    """Return the card and the stated checksum without reading the arrays."""
    try:
        size = min(int.from_bytes(file.read(8), "little"), _LARGEST_HEADER)
        header = json.loads(json.loads(file.read(size))["__metadata__"]["newsloom"])
        if header["format"] > FORMAT_VERSION:
            raise ModelError(f"{name} was made by a later Newsloom; upgrade to use it")
        return _checked_card(header["card"]), header["checksum"]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{name} is corrupt or is not a Newsloom artifact") from error


def shipped(kind: Kind, method: str, language: str) -> Artifact | None:
    """The version that comes with the package, if there is one."""
    path = SHIPPED / f"{slot_name(kind, method, language)}.safetensors"
    return Artifact.from_bytes(path.read_bytes(), path.name) if path.exists() else None


def _checked_card(fields: dict[str, Any]) -> Card:
    """The slot becomes a file's name, and the rest goes into SQL and charts."""
    card = Card(**{**fields, "kind": Kind(fields["kind"])})
    json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
    if not (
        card.method in METHODS[card.kind]
        and card.language in TRAINED_LANGUAGES
        and isinstance(card.encoder, str | None)
        and isinstance(card.settings, dict)
        and isinstance(card.data, dict)
        and all(isinstance(score, int | float) for score in card.scores.values())
    ):
        raise ValueError("not a card")
    return card
