"""Gold: pairs whose label the experts vouch for, used in training and as hidden checks."""
