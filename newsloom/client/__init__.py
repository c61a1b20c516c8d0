"""The Python API, and the only way to submit. Importing it loads no model library."""

from newsloom.client.facade import Client

__all__ = ["Client"]
