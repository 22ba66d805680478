"""Candidates: the stretches of a text that could be keyphrases."""
