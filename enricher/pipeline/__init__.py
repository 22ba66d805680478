"""Gets an index's documents tagged. The queue and the clock are passed in."""
