"""What a text's words say about a taxonomy's concepts. It takes a group of documents at a time.

opening     the tokens that are read, and what the tagger made of them
words       those tokens as numbered stems and forms
labels      where the words are a concept's label, and whether they are meant as that
mentions    those uses, summed for each document and concept
scattered   the labels whose words a text has, but not side by side
cues        what a text's other words say for a concept that was learnt
"""
