#!/usr/bin/env python
"""The same as the `lockhorn` command."""

from lockhorn.cli import main

if __name__ == "__main__":
    main()
