"""Rebuilds our own taggers from spaCy's transformer models: see docs/how-it-works/tagger.md."""

import os

from enricher.telemetry import NO_TELEMETRY

os.environ.update(NO_TELEMETRY)
