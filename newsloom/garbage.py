"""How often Python's cycle collector runs in Newsloom's own processes."""

import atexit
import gc

_ALLOCATIONS_PER_COLLECTION = 50_000


def collect_rarely() -> None:
    """Importing libraries and reading text make many small objects, and few dead cycles.

    Only an entry point calls this: a program that imports Newsloom keeps its own settings.
    """
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    # The collections at exit would take a third of a short command's time.
    atexit.register(gc.freeze)
