from argparse import ArgumentParser
from typing import Any

from annotation.domain import people, studies
from annotation.management.base import DataCommand
from annotation.models import Role


class Command(DataCommand):
    help = "Give a person roles in a study. A new account's password is printed once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("name")
        parser.add_argument("roles", nargs="+", choices=Role.values)

    def handle(self, *, study: str, name: str, roles: list[str], **options: Any) -> None:
        password = people.enrol_by_name(studies.find_study(study), name, list(map(Role, roles)))
        self.stdout.write(f"{name} signs in with " + (password or "their existing password"))
