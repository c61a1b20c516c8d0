"""The JSON API, one subject to a module."""
