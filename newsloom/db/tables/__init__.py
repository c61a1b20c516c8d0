"""The schema, a module for each subject."""

import pkgutil
from importlib import import_module

from sqlalchemy import MetaData

from newsloom.db.tables.base import Base


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return Base.metadata
