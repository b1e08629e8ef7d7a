"""Aspects and sentiments of sentences. See `tagger`, `training` and `scores`."""
