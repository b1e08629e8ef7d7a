"""Voided work, and questions for experts."""
