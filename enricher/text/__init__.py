"""Field values to clean text, its language, and tagged tokens."""
