"""Users' files to documents."""

from enricher.files.records import Document
from enricher.files.sources import read_documents

__all__ = ["Document", "read_documents"]
