"""Divides a collection into themes.

sample      what is kept of each document, for a few thousand of them
dividing    finds one language's themes, and their centres
label_keys  the keys that labels are made of
labels      proposes labels for each theme
identity    gives each a label and an id: an earlier theme's, if they share their documents
survey      calls those in order
"""
