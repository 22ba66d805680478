"""The sending side of Celery, and workers of our own for commands that need no broker."""
