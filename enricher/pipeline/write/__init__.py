"""The worker's side: reads a batch's documents, and writes their fields."""
