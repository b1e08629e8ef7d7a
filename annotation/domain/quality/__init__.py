"""Watching annotators' work, and what an admin can do about it."""
