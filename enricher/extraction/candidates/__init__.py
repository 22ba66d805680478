"""Candidates: the stretches of a text that could be keyphrases.

`token_classes` gives each token a letter, in which `noun_phrases` finds the grammar's patterns.
`phrases` then gathers each document's occurrences by key.
"""
