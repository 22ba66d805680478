"""What the releases stored and offered. Every later release must honour it.

The releases themselves wrote the files in `recorded/`:

    commit    through              files
    7f10111   record.py            tagged, interrupted, surface, scorer
    1b1db9f   record_learnt.py     learnt
    1b1db9f   record_subjects.py   subjects, scorer-format-2, taxonomy-trained*
    1b1db9f   record_edited.py     edited

Never edit one to make a test pass: a failure here means that an upgrade would break somebody's
index, script or program.
"""
