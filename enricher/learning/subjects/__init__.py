"""Makes a taxonomy from a collection: a draft from its keys, or one of the tags that people gave.

A draft passes through these modules in order:

    sample       what is kept of each document, so that it can be read again without tagging
    candidates   the keys that could be subjects, each with its other spellings and its twins
    usage        where the sample says each of them
    traits       what the collection shows of each, as numbers
    weighing     the fitted weights that turn those into the chance of being a document's subject
    drafting     which candidates stay
    hierarchy    which goes under which
    cue_fitting  the other words that speak for each
    ids          their ids, which outlast learning

`from_tags` takes the place of `candidates` and `drafting`, and `survey` calls them all.
"""
