"""A user's own concepts, and which of them a document is about."""
