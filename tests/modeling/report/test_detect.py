"""The pipeline's rules, with models whose answers are given."""

import random
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from corpus.records import ASPECTS, SENTIMENTS, Tag
from corpus.sentences import split_sentences
from modeling.report import detect, neutral_note, passages
from tests.modeling.report.invented import paper

NAMES = [f"{aspect}_{sentiment}" for aspect in ASPECTS for sentiment in SENTIMENTS]


@dataclass
class Tagger:
    said: dict

    def predict(self, reviews):
        return [[self._tag(r.text, *span) for span in split_sentences(r.text)] for r in reviews]

    def _tag(self, text, start, end):
        said = self.said.get(text[start:end], {})
        tags = [Tag(start, end, *name.rsplit("_", 1)) for name, p in said.items() if p >= 0.5]
        probabilities = dict.fromkeys(NAMES, 0.0) | said
        return SimpleNamespace(start=start, end=end, tags=tags, probabilities=probabilities)


@dataclass
class Classifier:
    said: object = lambda pair: 0.9
    asked: list = field(default_factory=list)
    threshold = 0.4

    def predict(self, pairs):
        self.asked += pairs
        return [SimpleNamespace(probability=self.said(pair), severity="high") for pair in pairs]


TAGGER = Tagger(
    {
        "It is clear.": {"clarity_positive": 1.0},
        "It is vague.": {"clarity_negative": 0.45},
        "It is long.": {"clarity_negative": 0.1},
    }
)


def report_on(*texts, tagger=TAGGER, classifier=None, **options):
    [report] = detect(
        [paper(*texts)], tagger=tagger, classifier=classifier or Classifier(), **options
    )
    return report


def test_a_doubtful_tag_lowers_a_pair_but_does_not_hide_it():
    classifier = Classifier()

    report = report_on("So. It is vague. It is long.", "It is clear.", classifier=classifier)

    [finding] = report.contradictions
    assert (finding.probability, finding.first.start, finding.second.review) == (0.405, 4, 1)
    assert [review.stance("clarity").name for review in report.reviews] == ["negative", "positive"]
    assert [pair.hypothesis for pair in classifier.asked] == ["It is vague."]


def test_top_goes_below_the_threshold_and_says_so():
    report = report_on("It is vague. It is long.", "It is clear.", top=5)

    assert [(f.probability, f.flagged) for f in report.contradictions] == [
        (0.405, True),
        (0.09, False),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_top_finds_what_scoring_every_candidate_would_with_less_work(seed):
    chance = random.Random(seed)
    texts = [[f"The part {n} of {side} is so." for n in range(8)] for side in ("one", "two", "six")]
    said = {t: {name: chance.random() ** 4 for name in NAMES[:4]} for own in texts for t in own}
    quick, thorough = (Classifier(lambda pair: random.Random(str(pair)).random()) for _ in "ab")

    few, every = (
        report_on(*map(" ".join, texts), tagger=Tagger(said), classifier=c, top=top).contradictions
        for c, top in ((quick, 5), (thorough, 10_000))
    )

    assert [(f.first, f.second) for f in few] == [(f.first, f.second) for f in every[:5]]
    assert len({(f.first.text, f.second.text) for f in every}) == len(every)
    assert len(quick.asked) < len(thorough.asked) / 4


@pytest.mark.parametrize("top", [None, 1])
def test_a_pair_whose_ceiling_is_too_low_is_not_read(top):
    class Bounded(Classifier):
        def ceilings(self, pairs):
            return [self.said(pair) for pair in pairs]

    def said(pair):
        return 0.9 if "vague" in pair.premise else 0.2

    details = {f"Word {n} is odd.": {"clarity_negative": 0.44} for n in range(40)}
    texts, tagger = ("It is clear.", " ".join(["It is vague.", *details])), TAGGER.said | details
    quick, thorough = Bounded(said), Classifier(said)

    one, other = (
        report_on(*texts, tagger=Tagger(tagger), classifier=c, top=top) for c in (quick, thorough)
    )

    assert one == other
    assert [finding.probability for finding in one.contradictions] == [0.405]
    assert len(quick.asked) <= 8 < len(thorough.asked)


def test_top_pairs_related_aspects_at_a_discount_and_no_others():
    said = {
        "It convinces.": {"soundness_positive": 1.0},
        "It needs more tests.": {"substance_negative": 0.8},
        "It is old.": {"originality_negative": 1.0},
    }
    texts, tagger = ("It convinces.", "It needs more tests. It is old."), Tagger(said)

    [finding] = report_on(*texts, tagger=tagger, top=5).contradictions

    assert finding.second.text == "It needs more tests."
    assert (finding.probability, finding.flagged) == (0.18, False)


@pytest.mark.parametrize(
    ("line", "is_quoted"),
    [
        ("Some minor things that would help the reader:", False),
        ("I have a few small comments on the writing:", False),
        ("Writing and Style", False),
        ("The writing is unclear in several places:", True),
        ("I found it hard to read, and have some questions:", True),
        ("Many questions remain open:", True),
        ("**Gaps in the account of the tides:**", True),
        ("Poor Writing and Style", True),
    ],
)
def test_a_lead_in_is_quoted_only_if_it_gives_a_verdict(line, is_quoted):
    tagger = Tagger(TAGGER.said | {line: {"clarity_negative": 1.0}})
    text = f"{line}\n\n- It is vague."

    report = report_on("It is clear.", text, tagger=tagger)

    assert [f.second.text for f in report.contradictions] == [line] * is_quoted + ["It is vague."]


def test_a_review_neither_contradicts_itself_nor_counts_twice():
    assert report_on("It is clear. It is vague.", "It is fine.").contradictions == ()
    assert len(report_on("It is clear. It is clear.", "It is vague.").contradictions) == 1


@pytest.mark.parametrize(
    ("texts", "statement"),
    [
        ((), "no reviews"),
        (("It is clear.",), "only one review"),
        (("", " "), "Reviews 1 and 2 are empty"),
        (("It is clear.", "It is clear."), "No contradiction was found"),
        (("It is clear.", "Der Text ist nicht klar und die Idee ist alt."), "not in English"),
    ],
)
def test_a_paper_with_nothing_to_show_gets_a_plain_statement(texts, statement):
    report = report_on(*texts)

    assert report.contradictions == ()
    assert statement in " ".join(report.statements)


def test_a_bold_label_stays_apart_from_the_word_that_follows_it():
    quoted = "**Writing:**It is vague."
    tagger = Tagger(TAGGER.said | {quoted: {"clarity_negative": 1.0}})

    [finding] = report_on(quoted, "It is clear.", tagger=tagger).contradictions

    assert finding.first.plain == "Writing: It is vague."


def test_displays_show_headings_and_no_markdown_but_keep_powers():
    quoted = "1 - **Vague**: it is x**2."
    text = f"Weaknesses\n----------\n## Writing\n{quoted}"
    tagger = Tagger(TAGGER.said | {quoted: {"clarity_negative": 1.0}})

    report = report_on(text, "It is clear.", tagger=tagger)

    shown = list(passages(report, 0, text))
    assert "".join(p.text for p in shown) == "Weaknesses\nWriting\n1 - Vague: it is x**2."
    assert [p.text for p in shown if p.is_heading] == ["Weaknesses", "Writing"]
    assert report.contradictions[0].first.text == quoted
    assert "“Vague: it is x**2.”" in neutral_note(report.contradictions[0])
