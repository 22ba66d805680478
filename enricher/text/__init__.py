"""The first stage: a document's field values become tagged tokens.

`documents` cleans the values into passages, `detection` tells their language, and `tagging` splits
them into tokens, each with a part of speech and the type of any name that it is in.
"""
