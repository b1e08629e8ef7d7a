"""The project: settings, routes, the Celery app and the `lockhorn` command."""
