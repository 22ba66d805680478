"""Turns a source and a profile into the fields that we store. Nothing here needs a server."""
