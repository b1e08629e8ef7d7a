import gc
from argparse import ArgumentParser, Namespace
from typing import Any

from annotation.domain import jobs, tagging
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
        # A batch makes many small objects, which the collector would go through again and again.
        gc.set_threshold(100_000)
        found = read(paths, options=read_options(Namespace(**options)))
        done = pipeline.ingest(study, found, gold=gold, progress=self.show_progress)
        self.stdout.write(merging.describe(done.counts))
        if done.study and (waiting := tagging.untagged(done.study).count()):
            absent = jobs.SLOW in jobs.unattended_queues()
            self.stderr.write(
                f"Waiting for the worker's tagger: {merging.counted(waiting, 'reviews')}. "
                "They give pairs once they are tagged."
                + (" No worker is running; `lockhorn serve` starts one." if absent else ""),
                style_func=str,
            )
