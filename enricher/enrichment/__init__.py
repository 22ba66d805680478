"""A source and a profile in, the fields that we store out. Nothing here needs a server."""
