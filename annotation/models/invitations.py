"""Single-use links that let a person in."""
