"""The parts of a collection, and which of them a document is in."""
