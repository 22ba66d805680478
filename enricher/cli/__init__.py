"""The `enricher` command. Heavy imports wait inside the commands, so `--help` is quick."""
