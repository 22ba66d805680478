"""Language detection, and the names of languages."""
