"""The sending side of Celery, and embedded workers for commands that need no broker."""
