"""Bytes to text, JSON values and rows, whatever the records in them mean."""
