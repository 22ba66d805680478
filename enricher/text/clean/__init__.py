"""Field values to clean passages: markup out, characters normalised, lines joined."""
