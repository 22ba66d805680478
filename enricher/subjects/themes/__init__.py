"""The parts of a collection, and which of them a document is in.

    terms      the words of a group's documents that themes are told apart by
    vectors    a document as vectors: of its terms, of their meaning, and from an encoder
    centres    the middles of each theme's vectors, and a document's likeness to them
    stored     the JSON that a profile keeps the themes in
    assigning  gives each document the theme that it is most like, if it is like enough

`enricher.learning.themes` finds them.
"""
