"""Logs as one JSON object a line, on standard error."""

import logging
import os
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson


def write(level: str, message: str, **fields: Any) -> None:
    """Straight to the descriptor: `logging` would cost a third of a lookup."""
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    with suppress(OSError):  # A full log disk must not fail requests.
        os.write(2, orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE))


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record).encode(errors="replace").decode()
        write(record.levelname.lower(), message, logger=record.name)


def configure() -> None:
    logging.basicConfig(level=logging.INFO, handlers=[_Handler()], format="%(message)s", force=True)
    logging.getLogger("faiss").setLevel(logging.WARNING)
