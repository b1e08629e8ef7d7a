"""Frozen versions of a study's dataset. `freezing` makes them, and `shelf` hands them out."""
