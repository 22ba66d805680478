"""Log lines on stderr, as text or JSON, with no secrets and no forged lines."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

# Greedy up to the last "@", as people paste passwords without escaping them.
_CREDENTIALS = re.compile(r"(?<=://)[^\s/@]*:\S*@|(?<=://)[^\s/@]+@")
# What a terminal may obey, and JSON leaves as it is: DEL and the C1 controls, the separators of
# lines and paragraphs, and the characters that change the direction or shaping of other text.
_OBEYED = r"\x7f-\x9f\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f\ufff9-\ufffb"
_CONTROLS = re.compile(rf"[\x00-\x1f\ud800-\udfff{_OBEYED}]")
_CONTROLS_IN_JSON = re.compile(f"[{_OBEYED}]")

# Their failures reach the log once, through our own errors.
_CLIENT_LIBRARIES = ("opensearch", "elasticsearch", "elastic_transport", "urllib3", "botocore")


def printable(text: str) -> str:
    """One line that is safe for a terminal, with credentials taken out of addresses."""
    masked = _CREDENTIALS.sub("***@", text)
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], masked)


def printable_json(text: str) -> str:
    """JSON text that is safe for a terminal, and has the same value."""
    return _CONTROLS_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            verbose = logging.getLogger("enricher").isEnabledFor(logging.DEBUG)
            cause = self.formatException(record.exc_info) if verbose else repr(record.exc_info[1])
            message = f"{message} ({cause})"
        time = datetime.fromtimestamp(record.created, UTC)
        level = record.levelname.lower()
        if self._as_json:
            line = {"time": time.isoformat(timespec="milliseconds"), "level": level}
            return json.dumps(line | {"logger": record.name, "message": printable(message)})
        label = "" if record.levelno == logging.INFO else f"{level}: "
        return f"{time.astimezone():%H:%M:%S} {label}{printable(message)}"


class _Stderr(logging.Handler):
    """Looks `sys.stderr` up for each line, since a progress bar replaces it for a while."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(self.format(record) + "\n")
        except (OSError, ValueError, TypeError):
            self.handleError(record)


def start_logging(log_format: str = "text", level: str = "info") -> None:
    handler = _Stderr()
    handler.setFormatter(_Formatter(as_json=log_format == "json"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)  # or they would be the only lines that are not JSON
    for name in ("enricher", "enricher_workers"):
        logging.getLogger(name).setLevel(level.upper())
    for name in _CLIENT_LIBRARIES:
        logging.getLogger(name).setLevel(logging.CRITICAL)
