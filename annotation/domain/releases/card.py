"""A release's README.md: the header that `datasets.load_dataset` reads, and the dataset card."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from annotation.domain.releases.tables import KINDS

_AGREEMENT = {
    "mean_kappa": "Mean Cohen's kappa",
    "mean_kappa_on_random_slice": "The same, on the random slice",
    "krippendorff_alpha": "Krippendorff's alpha",
    "raw_agreement": "Raw agreement",
}
_LEFT_OUT = {"open": "still open", "conflict": "waiting for an expert", "excluded": "excluded"}

_BODY = """\
# {study}, release {name}

Pairs of comments from different peer reviews of one paper, with one aspect and opposite
sentiments. A pair is labelled `c` if the comments contradict each other explicitly on that aspect,
and `n` if they do not. Frozen by Lockhorn on {date}, in release format {format}.

The files quote peer reviews. Check that you may pass them on: this card grants no licence.

    from datasets import load_dataset
    pairs = load_dataset("path/to/{name}")
    votes = load_dataset("path/to/{name}", "votes")

## Contents

{tables}

Each table has a file for each split that has rows, in {folders}.
The xlsx files are for people to browse. `papers.jsonl` holds the papers, reviews and tags once
more, in Lockhorn's papers format. `sha256sum -c SHA256SUMS` checks every file.
{notes}
JSONL and Parquet carry text exactly. In CSV, text that a spreadsheet would run as a formula has an
apostrophe before it. Offsets count Unicode code points, and reviews are counted from 0.

## Final labels

Splits are by paper, 80/10/10 by a hash of its id, so a paper is in the same split in every release.

{by_split}

{by_aspect}

`provenance` says how a label came about: the annotators `agreed`, a `single` one gave it, an
`expert` decided it, it is `gold`, an `editor` gave it, or it was `imported`.

{by_provenance}

Pairs with no final label, and so not in `pairs`: {left_out}.

## How pairs were sampled

{sampling}

Pairs are counted by what brought them their first vote, as `served_by` in `votes` records it.
The strategies `uncertainty`, `harvest`, `diverse` and `committee` let a model choose the pairs,
which skews the share of contradictions. Estimate that share from the `random slice` alone:
validation and test papers, served whole and in random order. How imported pairs and those with no
votes were chosen is not recorded.

## Agreement

People who voted: {annotators}. Agreement is over `c`, `n` and `con` (cannot decide), on each
person's last label before they saw anyone else's, which is `blind_label` in `votes`.

{agreement}

The guidelines were at version {guidelines_version}. Votes by the version in force: {guidelines}.

## Review pairs and tags

A review pair's `verdict` is `c` if any of its pairs is. It is `n` if none is still to be labelled
and one or more are `n`, and otherwise empty. Review pairs marked `automatic`: {automatic}. Their
tags gave no candidate pair, so they count as `n` although nobody compared them.

Reviews by where their tags came from: {tag_sources}.
"""


def write(manifest: Mapping[str, Any]) -> str:
    return _header(manifest) + body(manifest)


def body(manifest: Mapping[str, Any]) -> str:
    figures = manifest["figures"]
    tables = [
        (f"`{name}`", KINDS[name].about, f"{sum(table['rows'].values()):,}")
        for name, table in manifest["tables"].items()
    ]
    return _BODY.format(
        study=_plain(manifest["study"]),
        name=manifest["name"],
        date=manifest["frozen_at"][:10],
        format=manifest["format"],
        tables=_table(("Table", "Holds", "Rows"), tables),
        folders=", ".join(f"`{name}/`" for name in manifest["formats"]),
        notes="".join(f"{note}\n" for note in manifest["notes"]),
        by_split=_classes("Split", figures["by_split"]),
        by_aspect=_classes("Aspect", figures["by_aspect"]),
        by_provenance=_classes("Provenance", figures["by_provenance"]),
        left_out=_listed({_LEFT_OUT[state]: n for state, n in figures["pairs_left_out"].items()}),
        sampling=_classes("Served by", figures["sampling"]),
        annotators=figures["annotators"],
        agreement=_table(
            ("Measure", "Value", "95% interval", "Pairs", "Note"),
            ((title, *_estimate(**figures["agreement"][key])) for key, title in _AGREEMENT.items()),
        ),
        guidelines_version=figures["guidelines_version"],
        guidelines=_listed(
            {f"under version {version}": n for version, n in figures["votes_by_guidelines"].items()}
        ),
        automatic=f"{figures['automatic_review_pairs']:,}",
        tag_sources=_listed(figures["reviews_by_tag_source"]),
    )


def _header(manifest: Mapping[str, Any]) -> str:
    """YAML, whose values are written as JSON. Types are stated, or ids would be guessed at."""
    folder = "parquet" if "parquet" in manifest["formats"] else "jsonl"
    configs, infos = [], []
    for name, table in manifest["tables"].items():
        files = [
            {"split": split, "path": f"{folder}/{name}-{split}.{folder}"} for split in table["rows"]
        ]
        if files:
            configs.append({"config_name": name, "data_files": files, "default": name == "pairs"})
            features = [{"name": column, "dtype": dtype} for column, dtype in table["columns"]]
            infos.append({"config_name": name, "features": features})
    lines = [
        "task_categories: [text-classification]",
        "configs:",
        *(f"- {json.dumps(config)}" for config in configs),
        "dataset_info:",
        *(f"- {json.dumps(info)}" for info in infos),
    ]
    return "\n".join(["---", *lines, "---", "", ""])


def _classes(title: str, counts: Mapping[str, Mapping[str, int]]) -> str:
    rows = [
        (_plain(name), f"{c + n:,}", f"{c:,}", f"{n:,}", f"{c / (c + n):.1%}")
        for name, (c, n) in ((name, (each["c"], each["n"])) for name, each in counts.items())
    ]
    return _table((title, "Pairs", "c", "n", "Share of c"), rows)


def _estimate(
    value: float | None, low: float | None, high: float | None, n: int, reason: str
) -> tuple[str, ...]:
    interval = "" if low is None else f"{low:.2f} to {high:.2f}"
    return ("undefined" if value is None else f"{value:.2f}", interval, f"{n:,}", reason)


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ("---",) * len(header), *rows))


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"


def _plain(text: str) -> str:
    """Keep text that a person chose from being read as Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&#]", r"\\\g<0>", " ".join(text.split()))
