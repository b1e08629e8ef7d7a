"""A zero-shot language model, for comparison only (the paper's Appendix E). No torch here."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from corpus.pairing import review_pairs
from corpus.records import Pair, Paper
from modeling.contradiction._labels import decided, ordered_comments
from modeling.metrics import pair_scores

# Takes a prompt and gives the reply. `modeling.contradiction.chat` has two.
Chat = Callable[[str], str]

COMMENTS_PROMPT = """\
Two reviewers of the same paper each wrote a comment on its {aspect}.

<comment>{first}</comment>
<comment>{second}</comment>

The comments contradict if, going by their words alone, they can hardly both be true of the \
paper's {aspect}. Praise for one thing and criticism of another do not contradict.

Do these comments contradict? Reply with one word, yes or no."""

REVIEWS_PROMPT = """\
Two reviewers each wrote a review of the same paper.

<review>{first}</review>
<review>{second}</review>

The reviews contradict if they make statements about the same aspect of the paper that can hardly \
both be true. The aspects are motivation, clarity, soundness, substance, originality, comparison \
with other work and replicability. A point that only one reviewer raises is no contradiction.

Do these reviews contradict anywhere? Reply with one word, yes or no."""

# "No, they agree" is an answer; "No one can say" and "yes or no" are not.
_ANSWER = re.compile(
    r"\W*(?:answer\W+)?(yes|no)[*_\"'`]*[ \t]*(?:$|[\n.,;:!(\u2014-])", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Question:
    """A prompt, its paper, and whether the labels say that there is a contradiction."""

    paper_id: str
    prompt: str
    truth: bool


def read_reply(reply: str) -> bool | None:
    """True for a plain yes, False for a plain no, and None for anything else."""
    answer = _ANSWER.match(reply.rpartition("</think>")[2])
    return answer[1].lower() == "yes" if answer else None


def comment_questions(pairs: Iterable[Pair]) -> list[Question]:
    """One question for each pair that is labelled c or n."""
    questions = []
    for pair in decided(pairs):
        first, second = ordered_comments(pair)
        aspect = pair.aspect.replace("_", " ")
        prompt = COMMENTS_PROMPT.format(aspect=aspect, first=first, second=second)
        questions.append(Question(pair.paper_id, prompt, pair.label == "c"))
    return questions


def review_questions(papers: Iterable[Paper], pairs: Iterable[Pair]) -> list[Question]:
    """One question for each two reviews of a paper. They contradict if any of their pairs does.

    Two reviews with no pairs count as no contradiction, so `pairs` must have all of the papers'
    candidates. Reviews are left out while an undecided pair could change their answer.
    """
    labels: dict[tuple[str, int | None], set[str]] = {}
    for pair in pairs:
        labels.setdefault((pair.paper_id, pair.pair_id), set()).add(pair.label)
    questions = []
    for paper in papers:
        unplaced = labels.get((paper.id, None), set())
        for pair_id, (first, second) in review_pairs(len(paper.reviews)).items():
            own = labels.get((paper.id, pair_id), set())
            if "c" in own or own | unplaced <= {"n"}:
                prompt = REVIEWS_PROMPT.format(
                    first=paper.reviews[first].text.strip(),
                    second=paper.reviews[second].text.strip(),
                )
                questions.append(Question(paper.id, prompt, "c" in own))
    return questions


def compare(
    chat: Chat,
    questions: Sequence[Question],
    *,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Any]:
    """Ask every question. Unreadable replies are counted, and left out of the `scores`."""
    answered = []
    for number, question in enumerate(questions, 1):
        if (answer := read_reply(chat(question.prompt))) is not None:
            answered.append((question, answer))
        if progress:
            progress(number, len(questions))
    scores = pair_scores(
        [question.truth for question, _ in answered],
        [answer for _, answer in answered],
        [question.paper_id for question, _ in answered],
    )
    return {
        "asked": len(questions),
        "unreadable": len(questions) - len(answered),
        "scores": asdict(scores),
    }
