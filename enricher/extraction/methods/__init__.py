"""A module for each method in `enricher/methods.py`. Its `rank` is a `ranking.RankFunction`."""
