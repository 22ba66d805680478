"""The project's speed and memory targets, measured beside its peers: `python -m benchmarks`."""
