import json
from argparse import ArgumentParser
from typing import Any

from annotation.domain import agreement, studies
from annotation.management.base import DataCommand
from modeling.agreement import Estimate


class Command(DataCommand):
    help = "Print Cohen's kappa for every two annotators of a study, and the mean."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, study: str, as_json: bool, **options: Any) -> None:
        found = agreement.measure(studies.find_study(study))
        if as_json:
            couples = [_fields(couple) for couple in found.couples]
            self.stdout.write(json.dumps({"mean_kappa": found.mean.value, "annotators": couples}))
            return
        for couple in found.couples:
            self.stdout.write(f"{couple.first} and {couple.second}: {_words(couple.kappa)}")
        self.stdout.write(f"Mean kappa: {_words(found.mean)}")


def _fields(couple: agreement.Couple) -> dict[str, object]:
    kappa = couple.kappa
    return {
        "first": couple.first,
        "second": couple.second,
        "n": kappa.n,
        "kappa": kappa.value,
        "low": kappa.low,
        "high": kappa.high,
    }


def _words(kappa: Estimate) -> str:
    value = "undefined" if kappa.value is None else f"{kappa.value:.4f}"
    interval = "" if kappa.low is None else f" (95% interval {kappa.low:.2f} to {kappa.high:.2f})"
    return f"{value}{interval}, n = {kappa.n:,}. {kappa.reason}".rstrip()
