"""A study's models: when they are retrained, on what, and how they reorder the queue."""
