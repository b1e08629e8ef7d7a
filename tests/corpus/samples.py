"""Invented files, and short ways to read them."""

import io
import zipfile

import pytest

from corpus.errors import InputError
from corpus.reading import ReadOptions, read
from corpus.records import Pair

HEADER = "paper_id,pair_id,hypothesis,premise,aspect,s1,s2,line_pair,label\n"
PAIRS_CSV = (
    HEADER
    + 'p1,1,The café test is fair.,"It is unfair,\nsadly.",soundness,positive,negative,"(0, 2)",c\n'
    + "p2,3,No baselines.,Good baselines.,meaningful_comparison,negative,positive,,con\n"
)
PAIRS = [
    Pair(
        *("p1", "The café test is fair.", "It is unfair,\nsadly."),
        *("soundness", "positive", "negative", 1, "(0, 2)", "c"),
    ),
    Pair(
        *("p2", "No baselines.", "Good baselines."),
        *("meaningful_comparison", "negative", "positive", 3, "", "con"),
    ),
]
PAPER_JSONL = '{"id": "p1", "reviews": [{"text": "Clear.", "labels": [[0, 6, "summary"]]}]}\n'

RULE = "=" * 75
HOTCRP = f"""MOSS 2031 Paper #7 Reviews and Comments
{RULE}
Paper #7 Counting Moss in Graphs That Are Too Large to
Walk


Review #7A
{RULE}
* Reviewer: Ada Fern <ada@example.org>
* Updated: 1 Jan 2031

Overall merit
-------------
4. Accept

Comments for authors
--------------------
The proof is neat.

Comments for PC
---------------
I know the authors.

Summary
-------
They are nice.


Review #7B [R2]
{RULE}

Weaknesses
----------
1. The proof is wrong.

* * * * * * * * * * * * * * * * * * * *

Comment @A1 by Reviewer B
{"-" * 75}
Let us reject it.
"""


def records(*paths, **options):
    return list(read(paths, options=ReadOptions(**options)))


def refusal(*paths, **options):
    with pytest.raises(InputError) as caught:
        records(*paths, **options)
    return caught.value


def texts(paper):
    return [review.text for review in paper.reviews]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
