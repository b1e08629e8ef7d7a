"""The editor's report: where a paper's reviewers contradict each other.

Importing this loads neither torch nor scikit-learn. Only running `detect` does.
"""

from modeling.report._detect import detect
from modeling.report._display import fold, passages, percent
from modeling.report._records import Comment, Finding, Report, ReviewOutline, Stance
from modeling.report._render import FORMATS, render
from modeling.report._wording import ADVICE, aspect_name, neutral_note, review_name

__all__ = [
    "ADVICE",
    "FORMATS",
    "Comment",
    "Finding",
    "Report",
    "ReviewOutline",
    "Stance",
    "aspect_name",
    "detect",
    "fold",
    "neutral_note",
    "passages",
    "percent",
    "render",
    "review_name",
]
