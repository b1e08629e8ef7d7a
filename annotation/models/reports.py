"""The editors' reports."""
