"""The Celery app, its tasks and the life cycle of worker processes."""
