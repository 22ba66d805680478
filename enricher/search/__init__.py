"""What the tags are for: facets, query expansion and clusters."""
