"""The searchable fields of a profile, for the checks that `doctor` makes."""

from enricher.engine.text_fields import semantic_notice, text_fields

__all__ = ["semantic_notice", "text_fields"]
