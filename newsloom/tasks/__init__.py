"""Celery tasks. Each loads, calls and stores; the algorithms are in `newsloom.models`."""
