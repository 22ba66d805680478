"""Reads a whole collection through the stages, and returns a record that they take as an argument.

`learn` finds the `boilerplate` first, and then makes a `survey` of the keys. `counting` counts the
words for TF-IDF.
"""
