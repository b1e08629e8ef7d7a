from argparse import ArgumentParser
from typing import Any

from annotation.domain import tokens
from annotation.management.base import DataCommand


class Command(DataCommand):
    help = "Print a new API token for an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("account")
        parser.add_argument("--name", default="From the command line", help="what it is for")

    def handle(self, *, account: str, name: str, **options: Any) -> None:
        self.stdout.write(tokens.create_by_name(account, name))
