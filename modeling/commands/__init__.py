"""One module for each command: a docstring, `add_arguments(parser)` and `run(namespace)`.

A command imports what is slow inside `run`, and raises `InputError` or `ModelError` on bad input.
"""
