"""Backfill, which scans what is already there: in place, or into a new index."""
