"""What the releases stored and offered. Every later release must honour it.

`recorded/` was written by commit 7f10111 through `record.py`, and `learnt.json` there by commit
1b1db9f through `record_learnt.py`. Never edit it to make a test pass:
a failure here means that an upgrade would break somebody's index, script or program.
"""
