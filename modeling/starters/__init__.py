"""The starter models, in `tagger/` and `classifier/`, and the recipe that builds them."""
