"""The REST API. Each module lists its routes; docs/api.md describes what they share."""
