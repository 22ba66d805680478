"""What the commands and the routes do."""
