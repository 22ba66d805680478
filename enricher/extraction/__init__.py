"""Candidates, topics, graph, ranks, keyphrases. Pure: tokens in, phrases out."""
