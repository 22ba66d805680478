"""The supervised scorer that chooses among TopicRank's phrases.

`pool` adds parts and longer forms to the candidates, `features/` describes each phrase, `scorer`
rates it, and `choice` makes a list that does not repeat itself.
"""
