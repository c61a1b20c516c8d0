"""A run's records, as they come in and as they are kept in SQL."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping

from newsloom.db import training_data
from newsloom.db.database import Database
from newsloom.domain import Record
from newsloom.errors import InputError, TooLargeError
from newsloom.ingest.records import known_fields
from newsloom.kinds import Kind

# A worker holds them all in memory.
MOST_BYTES = 10**9
_CHUNK_BYTES = 4 * 2**20


def as_examples(records: Iterable[Record], kind: Kind) -> Iterator[Record]:
    """Coherence learns from each article of a story, and grouping from whole stories."""
    examples = _with_our_names(records, kind)
    if kind is Kind.GROUPING:
        from newsloom.training.grouping.stories import as_stories

        return as_stories(examples)
    return examples


def _with_our_names(records: Iterable[Record], kind: Kind) -> Iterator[Record]:
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise InputError(f'record {number}: expected an object such as {{"text": "…"}}')
        named = _named(record)
        if not isinstance(named.get("documents"), list | tuple):
            yield named
            continue
        documents = [
            _named(d if isinstance(d, Mapping) else {"text": d}) for d in named["documents"]
        ]
        if kind is Kind.COHERENCE and "faults" not in named:
            yield from ({"split": named.get("split"), **document} for document in documents)
        else:
            yield {**named, "documents": documents}


def write_records(database: Database, run: str, records: Iterable[Record]) -> tuple[str, str]:
    """Return the name of the blob that holds them, and a digest of them."""
    digest = hashlib.sha256()

    def chunks() -> Iterator[bytes]:
        chunk, total = bytearray(), 0
        for record in records:
            # Half of a surrogate pair, which JSON allows and no tokenizer does, becomes "?".
            line = json.dumps(record, ensure_ascii=False, default=str).encode(errors="replace")
            if (total := total + len(line)) > MOST_BYTES:
                raise TooLargeError("the records are over the limit of 1 GB; train on a sample")
            digest.update(line)
            chunk += line + b"\n"
            if len(chunk) >= _CHUNK_BYTES:
                yield zlib.compress(chunk, 1)
                chunk.clear()
        yield zlib.compress(chunk, 1)

    return training_data.write_blob(database, run, chunks()), digest.hexdigest()


def read_records(database: Database, blob: str) -> list[Record]:
    chunks = training_data.read_blob(database, blob)
    return [json.loads(line) for chunk in chunks for line in zlib.decompress(chunk).splitlines()]


def _named(record: Record) -> Record:
    """An article's fields may have any of the names that `summarize` accepts."""
    if record.keys() & {"text", "sentences", "documents"}:
        return record
    return {**record, **known_fields(record)}
