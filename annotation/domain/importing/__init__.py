"""Bringing papers and pairs into a study. `pipeline` is the way in."""
