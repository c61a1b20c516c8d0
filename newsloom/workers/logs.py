"""Logs of long-running processes: one JSON object a line, on standard error."""

import json
import logging
import re
from datetime import UTC, datetime

_PASSWORD_IN_URL = re.compile(r"(://[^/:@\s]*:)[^\s]*@")
_CONTEXT = ("job", "step", "attempt", "feed")


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "pid": record.process,
            "message": without_passwords(record.getMessage()),
            **{name: getattr(record, name) for name in _CONTEXT if hasattr(record, name)},
        }
        if record.exc_info:
            entry["traceback"] = without_passwords(self.formatException(record.exc_info))
        return json.dumps(entry, ensure_ascii=False, default=str)


def without_passwords(text: str) -> str:
    return _PASSWORD_IN_URL.sub(r"\1***@", text)


def log_as(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("newsloom").setLevel(logging.INFO)
    logging.captureWarnings(True)
