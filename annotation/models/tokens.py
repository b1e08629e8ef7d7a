"""Keys to the REST API."""
