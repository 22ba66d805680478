"""What commit 7f10111, the first release, stored and offered. Every later release must honour it.

`recorded/` was written by that release, through `record.py`. Never edit it to make a test pass:
a failure here means that an upgrade would break somebody's index, script or program.
"""
