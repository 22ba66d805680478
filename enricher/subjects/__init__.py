"""A taxonomy's concepts, and which of them a document gets as its subjects.

A document passes through these modules in order:

    label_matches   where its text uses the concepts' labels
    encoders/       its meaning, as a vector, if the language has an encoder
    examples        the training documents that it is like, if the taxonomy was trained
    features        those three kinds of evidence as numbers, for each candidate concept
    model           the weights that turn the numbers into a score
    assigning       which candidates become subjects, with the sentences of `reasons`

`concepts` holds the taxonomy, and `training` fits a model to documents whose subjects are known.

A constant that is "set by hand" was never fitted, and no measurement of it alone is on record.
Measure a change to one with `make bench ARGS=subjects`.
"""
