import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.domain import editing, guidelines
from annotation.domain.errors import NotAllowedError, RuleError
from annotation.models import Role
from tests.factories import make_member

BASE = "## Rules\n\nRead both reviews **first**.\n\nIgnore typos.\n"


def test_two_edits_of_one_version_are_both_kept(study, cast):
    guidelines.save(cast.admin, BASE, base=1, note="Start")
    guidelines.save(cast.eve, BASE.replace("both", "all"), base=2, note="Hers")
    saved = guidelines.save(cast.eli, BASE.replace("\n", "\r\n") + "Ask.", base=2, note="His")
    assert (saved.version, saved.text) == (4, BASE.replace("both", "all") + "Ask.\n")


def test_a_clash_is_never_saved_with_its_markers(study, cast):
    guidelines.save(cast.eve, "Hers.", base=1, note="Hers")
    with pytest.raises(guidelines.ClashError) as clash:
        guidelines.save(cast.eli, "His.", base=1, note="His")
    with pytest.raises(RuleError, match="still has the markers"):
        guidelines.save(cast.eli, clash.value.text, base=clash.value.base, note="His")
    with pytest.raises(NotAllowedError):
        guidelines.save(cast.ann, "Mine.", base=2, note="Mine")
    assert guidelines.current(study).text == "Hers.\n"


def test_an_annotator_is_shown_all_that_changed_since_they_last_looked(
    study, cast, django_assert_num_queries
):
    with django_assert_num_queries(1):
        assert guidelines.unseen_change(cast.ann) is None
    guidelines.save(cast.admin, BASE, base=1, note="Start")
    guidelines.save(cast.admin, BASE.replace("both", "all"), base=2, note="One")
    guidelines.save(cast.admin, BASE.replace("both", "the"), base=3, note="Two")
    guidelines.acknowledge(cast.ann, 2)
    change = guidelines.unseen_change(cast.ann)
    assert [version.note for version in change.versions] == ["One", "Two"]
    runs = [("same", "Read"), ("removed", " both"), ("added", " the"), ("same", " reviews first.")]
    assert change.passages() == [editing.Passage("Rules", runs)]
    guidelines.acknowledge(cast.ann, 4)
    guidelines.acknowledge(cast.ann, 3)
    cast.ann.refresh_from_db()
    assert guidelines.unseen_change(cast.ann) is None
    assert guidelines.unseen_change(make_member(study, "newcomer", Role.ANNOTATOR)) is None


_LINES = st.lists(st.sampled_from(["a", "b", "c", "d", "", "new", "other"]), max_size=8)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(_LINES, _LINES, _LINES)
def test_a_merge_loses_no_new_line_and_a_lone_edit_stands(base, yours, theirs):
    old, one, two = ("\n".join([*lines, "end\n"]) for lines in (base, yours, theirs))
    merged = editing.merge(old, yours=one, theirs=two).splitlines()
    assert set(yours + theirs) - set(base) <= set(merged)
    assert editing.merge(old, yours=one, theirs=old) == one
    assert editing.merge(old, yours=old, theirs=two) == two
    assert editing.merge(old, yours=one, theirs=one) == one
