"""A taxonomy's concepts, and which of them a document gets as its subjects.

A document passes through these modules in order:

    reading/    where its words are the concepts' labels, or their cues
    evidence    those readings, gathered for each concept
    encoders/   its meaning, as a vector, if the language has an encoder
    examples    the training documents that it is like, if the taxonomy was trained
    features    all that as numbers, for each candidate concept
    model       the weights that turn the numbers into a score
    assigning   which candidates become subjects: those that have `reasons`, in the right `senses`
    edits       what the vocabulary makes of them

`concepts` holds the taxonomy, and `training` fits a model to documents whose subjects are known.

A constant that is "set by hand" was never fitted, and no measurement of it alone is on record.
Measure a change to one with `make bench ARGS=subjects`.
"""
