"""How fast people can label, beside Label Studio."""

ANNOTATORS = 100
# Studies are built from copies of this many pairs.
UNIT = 5000
