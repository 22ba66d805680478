"""The commands. Each parses its flags, calls `enricher.app`, and prints."""
