"""The JSON that a user could apply by hand: mappings, templates and roles."""
