"""The two rounds that qualify an annotator: `selection` picks pairs, `rounds` runs them."""
