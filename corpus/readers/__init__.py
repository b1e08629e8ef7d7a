"""One module for each format that Lockhorn reads. `corpus.reading` chooses among them."""
