"""What the tags are for: facets, query expansion, clusters, and tagging before indexing."""
