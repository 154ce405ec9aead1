"""Use cases. They know no Flask, Celery, Jinja or MIME."""
