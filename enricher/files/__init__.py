"""Reads users' files: documents, vocabularies, taxonomies and scorers."""

from enricher.files.records import Record
from enricher.files.sources import read_documents

__all__ = ["Record", "read_documents"]
