"""The Celery app. The database holds all pending work; Celery only wakes workers."""
