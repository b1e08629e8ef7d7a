"""Annotators' flags and proposed pairs."""
