"""What the tagger and the pair classifier share. Private to `modeling`."""
