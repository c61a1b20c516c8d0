"""Files, feeds, pages and URLs become articles. Parsers load when an input needs them."""

from newsloom.ingest.inputs import read_inputs, read_rows, read_url
from newsloom.ingest.records import parse_record

__all__ = ["parse_record", "read_inputs", "read_rows", "read_url"]
