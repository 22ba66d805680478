"""The third stage: a group's tagged tokens become a ranking of its phrases.

The default method, `methods/topicrank_plus.py`, takes these steps:

1. `candidates/` finds the noun phrases, and gathers them by key.
2. `topicrank/` clusters them into topics, and ranks the topics on a graph.
3. `scoring/` widens the candidates to a pool, rates each phrase, and chooses a list.

`key_weights` lets what was learnt move the scores, by the `stress` that documents lay on a key, and
`filler` keeps a collection's empty words off the list. `explanation` says why a phrase was chosen.
"""
