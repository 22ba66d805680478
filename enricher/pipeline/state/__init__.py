"""The records of the state index: profiles, cursors, failures and backfill progress."""
