"""Finds groups of like documents: a collection's themes, and a search's clusters.

neighbours  links each document to those that are most like it
louvain     divides that graph into communities
naming      rates a key as the name of a community
"""
