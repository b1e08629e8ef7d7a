"""Commands that need no study. Each module has `add_arguments(parser)` and `run(namespace)`."""
