"""Files, feeds, pages and URLs become articles. Parsers load when an input needs them."""

from newsloom.ingest.inputs import read_inputs, read_rows, read_url

__all__ = ["read_inputs", "read_rows", "read_url"]
