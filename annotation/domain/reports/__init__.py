"""Editors' reports: reviews in, and each paper's disagreements out, apart from the study."""
