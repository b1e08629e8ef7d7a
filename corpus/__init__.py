"""Plain records of papers, reviews and pairs, and the file formats that hold them."""
