"""Makes a taxonomy from a collection: a draft from its keys, or one of the tags that people gave.

A draft passes through these modules in order:

    sample       what is kept of each document, so that it can be read again without tagging
    candidates   the keys that could be subjects, each with its other spellings
    usage        where the sample says each of them
    traits       what the collection shows of each, as numbers
    weighing     the fitted weights that turn those into fitness, and the chance of being a subject
    twins        which candidates are one, by their `likeness`
    drafting     which candidates stay
    hierarchy    which goes under which, by their `likeness` too
    cue_fitting  the words that speak for each
    wording      the label that each is shown by
    ids          their ids, which outlast learning

`from_tags` takes the place of `candidates` and `drafting`, and `survey` calls them all.
"""
