"""The log: one JSON object a line, on standard error. No header, body or query goes in, and so no token."""

import json
import logging
from datetime import UTC, datetime


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    # Libraries stay at warnings: below that, they quote requests.
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("terrasweep").setLevel(level.upper())
    # The sender is told by its socket's close code, and must not be able to fill the log with tracebacks.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not str(record.msg).startswith("Invalid UTF-8"))
    logging.captureWarnings(True)
