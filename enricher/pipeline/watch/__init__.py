"""The watcher, which scans each new write as it comes."""
