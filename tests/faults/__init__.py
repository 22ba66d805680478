"""The seeded fault run: real processes are killed while writers go on."""
