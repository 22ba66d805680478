"""Watch, enrich a batch, backfill, status. The queue and the clock are passed in."""
