"""Tagging before indexing, for bulk actions on their way to the engine."""
