"""The features by which a scorer rates each phrase of a pool.

A feature is a function under `@feature`, in one of the modules that `table.py` lists. Its name is
the name of its weights in every scorer's file, so a released feature keeps its name and formula.

To add one, write it in the module where it fits, with `since` one above today's `scorer.FORMAT`,
which then rises by itself. Scorers of an earlier format give it no weight, so it does nothing until
the shipped ones are fitted again, with `make scorers`.
"""
