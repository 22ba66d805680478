"""Fits the weights that ship in the package. It is a maintainer's job, so it is not installed."""
