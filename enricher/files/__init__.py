"""Users' files to documents."""

from enricher.files.records import Record
from enricher.files.sources import read_documents

__all__ = ["Record", "read_documents"]
