"""Rebuilds our own taggers from spaCy's transformer models: see docs/tagger.md."""
