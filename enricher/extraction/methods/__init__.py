"""One module for each method in `enricher/methods.py`. Each has a `rank`: see `ranking.Method`."""
