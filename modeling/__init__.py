"""Models, selection and statistics. Nothing here knows of Django."""
