"""Sentence encoders, which turn texts and labels into vectors of their meaning.

    choice    which encoder each language of a profile uses
    folders   an encoder's files, and the digest that identifies them
    openings  loads one, and encodes the short texts that are grouped into themes or clusters
    pooling   how much it reads at once, and how it makes one vector of that
    running   the encoder itself, and the only module here that needs the extra `meaning`

`enricher.local.encoders` installs the two usual ones.
"""
