"""Frozen versions of the dataset."""
