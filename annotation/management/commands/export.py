from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.domain import exporting, studies
from annotation.management.base import DataCommand
from annotation.management.output import write_output


class Command(DataCommand):
    help = "Write a study's final labels, or all its pairs, its votes or its papers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--content",
            choices=exporting.CONTENTS,
            default="labels",
            help="labels (the default): the pairs that have a final label; "
            "pairs: all of them, with every imported column",
        )
        parser.add_argument(
            "--format",
            type=str.lower,
            choices=exporting.FORMATS,
            help="default: as --output ends, or else csv",
        )
        parser.add_argument("--output", type=Path, help="default: standard output")

    def handle(
        self, *, study: str, content: exporting.Content, output: Path | None, **options: Any
    ) -> None:
        by_name = output and output.suffix.lower().removeprefix(".")
        usual = exporting.formats_for(content)[0]
        file_format = options["format"] or (by_name if by_name in exporting.FORMATS else usual)
        chunks = exporting.export(studies.find_study(study), file_format, content=content)
        write_output(chunks, output, self.stdout)
