"""The entry point of every supervised process."""

import json
import logging
import os
import pkgutil
import signal
import sys
import threading
import time

from newsloom.errors import ConfigurationError, NewsloomError
from newsloom.garbage import collect_rarely
from newsloom.settings import load_settings
from newsloom.workers.logs import log_as

# The exit status of a process that starting again would not help.
MISCONFIGURED = 78
# How long a process whose parent has gone may take to finish.
_ORPHAN_GRACE_SECONDS = 10


def follow_parent(parent: int) -> None:
    """Stop this process and its group when `parent` has gone, however it went."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_ORPHAN_GRACE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def main(name: str, parent: str, function: str, arguments: str) -> None:
    collect_rarely()
    log_as(name)
    follow_parent(int(parent))
    try:
        pkgutil.resolve_name(function)(load_settings(), **json.loads(arguments))
    except NewsloomError as error:
        logging.getLogger("newsloom").error("%s", error)
        sys.exit(MISCONFIGURED if isinstance(error, ConfigurationError) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
