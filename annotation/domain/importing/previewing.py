"""What some files hold, found by the checks of an import, with nothing stored."""

import dataclasses
import errno
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from annotation.domain.importing import staging
from annotation.models import Study
from corpus.errors import InputError
from corpus.reading import OpenFile, ReadOptions, Recognised, UnfamiliarColumnsError, read
from corpus.records import Pair, Paper

_SAMPLE, _WARNINGS, _EXCERPT, _COLUMNS, _NAMES = 3, 30, 240, 300, 50
# An excerpt is one paragraph, where the line under a field's name would be a row of dashes.
_UNDERLINE = re.compile(r"\n-{3,}(?=\n)")
_COUNTS = (
    *("papers", "reviews", "untagged reviews"),
    *("rows of pairs", "final labels", "votes", "annotators"),
)


@dataclass
class Preview:
    """With a `problem`, the rest covers only what was read before it."""

    # Each format, with the number of files in it.
    formats: dict[str, int] = field(default_factory=dict)
    counts: list[tuple[str, int]] = field(default_factory=list)
    annotators: list[str] = field(default_factory=list)
    papers: list[dict[str, Any]] = field(default_factory=list)
    pairs: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    more_warnings: int = 0
    problem: str = ""
    # For mapping: whether tables hold "reviews" or "pairs", their columns, and fields with none.
    kind: str = ""
    columns: list[str] = field(default_factory=list)
    matched: dict[str, str] = field(default_factory=dict)
    needed: list[str] = field(default_factory=list)


def preview(
    files: Iterable[OpenFile],
    options: ReadOptions,
    progress: Callable[[int], None],
    *,
    into: Study | None = None,
) -> Preview:
    survey = _Survey()
    found = survey.found
    options = dataclasses.replace(options, warn=survey.warn, recognised=survey.recognise)
    try:
        for done, record in enumerate(staging.checked(read(files, options=options)), 1):
            survey.add(record)
            progress(done)
    except UnfamiliarColumnsError as error:
        found.problem = f"{error.origin}: no column was found for {' or '.join(error.needed)}."
        found.kind, found.matched, found.needed = error.kind, error.matched, list(error.needed)
        survey.note_columns(error.found)
    except InputError as error:
        if fault := _machine_fault(error):
            raise fault from None
        found.problem = str(error)
    if into:
        survey.compare_with(into)
    return survey.finish()


def _machine_fault(error: BaseException) -> OSError | None:
    """The readers take a disk that fails under an archive or a workbook for damage to the file."""
    behind = error.__context__
    # Damage itself gives no number, or a seek to before the start.
    if isinstance(behind, OSError) and behind.errno not in (None, errno.EINVAL, errno.EOVERFLOW):
        return behind
    return _machine_fault(behind) if behind else None


class _Survey:
    def __init__(self) -> None:
        self.found = Preview()
        self._counts: Counter[str] = Counter()
        self._papers: set[str] = set()
        self._reviewed: set[str] = set()
        self._annotators: set[str] = set()

    def warn(self, message: str) -> None:
        if len(self.found.warnings) < _WARNINGS:
            self.found.warnings.append(message)
        else:
            self.found.more_warnings += 1

    def recognise(self, file: Recognised) -> None:
        self.found.formats[file.format] = self.found.formats.get(file.format, 0) + 1
        if file.kind and not self.found.kind:
            self.found.kind, self.found.matched = file.kind, dict(file.matched)
        self.note_columns(file.columns)

    def note_columns(self, names: Iterable[str]) -> None:
        self.found.columns = list(dict.fromkeys([*self.found.columns, *names]))[:_COLUMNS]

    def add(self, record: Paper | Pair) -> None:
        if isinstance(record, Paper):
            self._add_paper(record)
        else:
            self._add_pair(record)

    def compare_with(self, study: Study) -> None:
        """Two conferences may each have a paper 12, and an import would make them one."""
        stored = study.papers.filter(reviews__isnull=False).values_list("key", flat=True)
        if known := self._reviewed.intersection(stored.iterator()):
            self.found.warnings.insert(
                0,
                f"The study already has reviews for {len(known):,} of these papers, such as "
                f"“{min(known)}”. Those here will revise or join them, so if these are other "
                "papers, give them other ids.",
            )

    def finish(self) -> Preview:
        self._counts.update(papers=len(self._papers), annotators=len(self._annotators))
        self.found.counts = [(name, self._counts[name]) for name in _COUNTS if self._counts[name]]
        self.found.annotators = sorted(self._annotators)[:_NAMES]
        return self.found

    def _add_paper(self, paper: Paper) -> None:
        self._papers.add(paper.id)
        if paper.reviews:
            self._reviewed.add(paper.id)
        self._counts["reviews"] += len(paper.reviews)
        self._counts["untagged reviews"] += sum(review.tags is None for review in paper.reviews)
        if len(self.found.papers) < _SAMPLE:
            self.found.papers.append(
                {
                    "paper_id": paper.id,
                    "title": _excerpt(paper.title),
                    "reviews": len(paper.reviews),
                    "first_review": _excerpt(paper.reviews[0].text) if paper.reviews else "",
                }
            )

    def _add_pair(self, pair: Pair) -> None:
        self._papers.add(pair.paper_id)
        self._counts["rows of pairs"] += 1
        if pair.label:
            self._counts["votes" if pair.annotator else "final labels"] += 1
            self._annotators.update([pair.annotator] if pair.annotator else [])
        if len(self.found.pairs) < _SAMPLE:
            names = ("paper_id", "hypothesis", "premise", "aspect", "label", "annotator")
            sample = {name: _excerpt(getattr(pair, name)) for name in names}
            self.found.pairs.append(sample | {"paper_id": pair.paper_id})


def _excerpt(text: str) -> str:
    text = _UNDERLINE.sub(":", text[: 2 * _EXCERPT])
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
