from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.domain import audit, studies
from annotation.domain.releases import changes, freezing, shelf
from annotation.management.base import DataCommand
from annotation.management.output import write_output
from annotation.models import Study
from corpus.tabular import table_lines


class Command(DataCommand):
    help = "Freeze, list, get or compare a study's dataset releases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        for action, about, names in (
            ("freeze", "freeze the study as it stands, for ever", ["name"]),
            ("list", "print each release's name, date and checksum", []),
            ("get", "write a release's zip file", ["name"]),
            ("diff", "print the pairs that differ between two releases, as CSV", ["old", "new"]),
        ):
            own = actions.add_parser(action, help=about, description=about)
            for name in ("study", *names):
                own.add_argument(name)
            if action != "list":
                own.add_argument("--output", type=Path, help="the file to write")

    def handle(self, *, action: str, study: str, **options: Any) -> None:
        found, output = studies.find_study(study), options.get("output")
        if action == "freeze":
            release = freezing.freeze_now(found, options["name"], self.show_progress)
            beside = self.stderr if str(output) == "-" else self.stdout
            beside.write(f"{freezing.describe(release)}\nSHA-256: {release.sha256}", style_func=str)
            if output:
                self._get(found, release.name, output)
        elif action == "get":
            self._get(found, options["name"], output)
        elif action == "diff":
            self._diff(found, options["old"], options["new"], output)
        else:
            for release in shelf.listed(found).reverse():
                self.stdout.write(
                    f"{release.name}\t{release.created_at:%Y-%m-%d}\t{release.sha256}"
                )

    def _get(self, study: Study, name: str, output: Path | None) -> None:
        with shelf.download(study, name) as file:
            write_output(file.chunks(), output, self.stdout)

    def _diff(self, study: Study, old: str, new: str, output: Path | None) -> None:
        found = changes.between(study, old, new)
        audit.record(study, "exported", f"changes from release {old} to {new}")
        write_output(table_lines(found.table(), "csv"), output, self.stdout)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in found.counts.items())
        self.stderr.write(f"Final labels: {counts}.", style_func=str)
        for name, before, after in found.totals:
            if before != after:
                self.stderr.write(f"{name.capitalize()}: {before:,} to {after:,}.", style_func=str)
