from argparse import ArgumentParser, Namespace
from typing import Any

from annotation.domain.importing import merging, pipeline
from annotation.management.base import DataCommand
from corpus.arguments import add_read_arguments, read_options
from corpus.reading import read


class Command(DataCommand):
    help = "Read papers, pairs or votes into a study, creating the study if needed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("paths", nargs="+", metavar="path")
        parser.add_argument("--gold", action="store_true", help="the final labels are gold")
        add_read_arguments(parser)

    def handle(self, *, study: str, paths: list[str], gold: bool, **options: Any) -> None:
        found = read(paths, options=read_options(Namespace(**options)))
        done = pipeline.ingest(study, found, gold=gold, progress=self.show_progress)
        self.stdout.write(merging.describe(done.counts))
