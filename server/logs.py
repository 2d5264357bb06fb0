"""Logs: JSON lines on standard error, or plain lines at a terminal. They never hold a caller's words."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

_logger = logging.getLogger("buds")


def log(level: int, event: str, *, error: BaseException | None = None, **fields: object) -> None:
    _logger.log(level, event, exc_info=error, extra={"fields": fields})


def log_config(level: str) -> dict[str, Any]:
    # Below WARNING, uvicorn and websockets log paths and frames, and so session ids and words.
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"buds": {"()": _Formatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "buds"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"buds": {"level": level.upper()}, "uvicorn.error": {"filters": [_is_worth_logging]}},
    }


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Java's client and `curl --http2` offer HTTP/2 with every request, and are served without it."""
    return record.msg != "Unsupported upgrade request."


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info and (error := record.exc_info[1]):
            while isinstance(error, BaseExceptionGroup):  # a group of tasks has no place of its own
                error = error.exceptions[0]
            # An exception's message may quote its input, so give only its type and its place.
            frames = traceback.extract_tb(error.__traceback__)
            fields["error"] = type(error).__name__
            fields["trace"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        event = record.getMessage().strip()
        if sys.stderr.isatty():
            return "  ".join([f"buds: {event}", *(f"{name}={value}" for name, value in fields.items())])
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname.lower(), "pid": record.process, "event": event}
        return json.dumps(head | fields, default=str)
