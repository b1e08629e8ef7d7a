from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.report import Comment, Finding
from modeling.report._groups import grouped


def pair(praise, criticism, aspect="clarity", *, critic=1):
    """Each comment starts at a place of its own, which its text gives."""
    first, second = (
        Comment(review, sum(text.encode()), sum(text.encode()) + len(text), text, sentiment)
        for review, text, sentiment in ((0, praise, "positive"), (critic, criticism, "negative"))
    )
    return Finding(aspect, 0.5, "low", 0, first, second)


def groups(*findings):
    return [finding.group for finding in grouped(findings)]


def test_one_praise_against_five_complaints_is_one_disagreement():
    assert groups(*(pair("a", text, critic=1 + n % 2) for n, text in enumerate("vwxyz"))) == [1] * 5


def test_different_comments_or_aspects_are_different_disagreements():
    assert groups(pair("a", "x"), pair("b", "y"), pair("a", "z", "soundness")) == [1, 2, 3]


def test_a_later_finding_joins_two_earlier_ones():
    assert groups(pair("a", "x"), pair("b", "y"), pair("c", "z"), pair("a", "y")) == [1, 1, 2, 1]


def test_a_remark_that_a_review_repeats_is_one_remark():
    praises = "The paper is well written.", "Overall, the paper is well written."
    assert groups(pair(praises[0], "x"), pair(praises[1], "y")) == [1, 1]


def test_the_same_two_comments_under_another_aspect_are_not_shown_twice():
    assert groups(pair("a", "x"), pair("a", "x", "soundness"), pair("b", "y")) == [1, 1, 2]


def test_a_repeat_takes_no_other_finding_of_its_aspect_along():
    repeat, own = pair("a", "x", "soundness"), pair("a", "y", "soundness")
    assert groups(pair("a", "x"), repeat, own) == [1, 1, 2]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.builds(pair, *map(st.sampled_from, ("abcd", "wxyz", ("clarity", "soundness")))),
        max_size=8,
        unique_by=lambda finding: (finding.first, finding.second),
    )
)
def test_groups_count_from_one_and_never_split_a_comment(findings):
    result = grouped(findings)
    numbers = list(dict.fromkeys(finding.group for finding in result))
    assert numbers == list(range(1, len(numbers) + 1))
    places = {(f.aspect, comment, f.group) for f in result for comment in (f.first, f.second)}
    assert len(places) == len({place[:2] for place in places})
