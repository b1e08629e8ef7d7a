"""Migrate, then run the web server alone. `lockhorn worker` runs the jobs."""

import argparse

from lockhorn import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    serve.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    serve.run(options, with_workers=False)
