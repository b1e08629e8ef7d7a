"""Files that wait to be imported."""
