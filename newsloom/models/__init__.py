"""Algorithms: values in, values out. Nothing here knows the queue or the database."""
