import pytest

from annotation.domain import bars
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.domain.queue import leases
from annotation.domain.reports import (
    assigning,
    deleting,
    downloading,
    marking,
    progress,
    submitting,
    triage,
    visibility,
)
from annotation.models import AuditEntry, Role
from annotation.models.reports import Disagreement, ReportedPaper, Venue
from tests.factories import ingest, make_member, paper
from tests.reports import CLEAR, NOVEL, OLD, keys_for, reviewed, send


@pytest.fixture
def secret(cast, work):
    return send(cast.admin, work, reviewed("open", NOVEL, OLD), reviewed("secret"))


def _limit(cast, secret):
    assigning.assign(cast.admin, cast.editor.pk, secret.paper.venue_id, ["open"])


def _bar(cast, secret):
    assigning.assign(cast.admin, cast.editor.pk, secret.paper.venue_id, ["open", "secret"])
    assigning.bar(cast.admin, cast.editor.pk, ["secret"])


def _step_back(cast, secret):
    assigning.step_back(cast.editor, secret.paper.pk)


def _bar_in_the_study(cast, secret):
    ingest(cast.admin.study, paper("secret"))
    bars.bar(cast.admin, cast.editor.pk, cast.admin.study.papers.get().pk)


@pytest.mark.parametrize("hide", [_limit, _bar, _step_back, _bar_in_the_study])
def test_a_hidden_paper_cannot_be_seen_counted_marked_revised_or_deleted(cast, work, secret, hide):
    editor = cast.editor
    assert keys_for(editor) == ["secret", "open"]

    hide(cast, secret)

    assert keys_for(editor) == ["open"]
    assert keys_for(editor, search="muddled") == []
    assert triage.open_by_aspect(editor) == {"originality": 1}
    assert progress.measure(editor).total == 1
    assert "secret" not in "".join(downloading.download(editor, format="html"))
    for attempt in (
        lambda: triage.report_on(editor, secret.paper.pk),
        lambda: marking.mark(editor, secret.disagreements[0].pk, verdict="dismissed"),
        lambda: deleting.delete_paper(editor, secret.paper.pk),
    ):
        with pytest.raises(NotFoundError):
            attempt()
    submitting.submit_papers(editor, [reviewed("secret", "Other.")], venue="Tides")
    deleting.delete_venue(editor, secret.paper.venue_id)
    work()
    assert triage.report_on(cast.admin, secret.paper.pk).paper.record == secret.paper.record


def test_a_conflict_holds_before_the_upload_and_for_an_admin_until_it_is_lifted(cast, work):
    assigning.bar(cast.admin, cast.admin.pk, [" later "])
    send(cast.editor, work, reviewed("later"))
    assert keys_for(cast.admin) == []

    assigning.unbar(cast.admin, cast.admin.pk, cast.admin.report_bars.get().pk)
    assert keys_for(cast.admin) == ["later"]


def test_a_limited_editor_sees_what_they_add_once_limited(cast, work):
    send(cast.editor, work, reviewed("before"))
    assigning.set_limited(cast.admin, cast.editor.pk, limited=True)
    send(cast.editor, work, reviewed("after"))

    assert keys_for(cast.editor) == ["after"]


def test_adding_a_paper_gives_no_right_to_other_reviews_sent_later_under_its_id(cast, work):
    assigning.set_limited(cast.admin, cast.editor.pk, limited=True)
    send(cast.editor, work, reviewed("same"), reviewed("other", "To come."))

    send(cast.admin, work, reviewed("same", f"{CLEAR} {NOVEL} Good.", "More."), reviewed("other"))

    assert keys_for(cast.editor) == ["same"]
    assert ReportedPaper.objects.get(key="other").added_by == cast.admin


def test_an_unknown_id_is_named_and_changes_no_assignment(cast, secret):
    _limit(cast, secret)

    with pytest.raises(RuleError, match="Tides has no paper typo"):
        assigning.assign(cast.admin, cast.editor.pk, secret.paper.venue_id, ["secret", "typo"])
    assert keys_for(cast.editor) == ["open"]


def test_an_editor_deletes_their_own_papers_and_an_admin_all(cast, work, secret):
    own = send(cast.editor, work, reviewed("own"))
    with pytest.raises(NotAllowedError):
        deleting.delete_paper(cast.editor, secret.paper.pk)

    deleting.delete_venue(cast.editor, own.paper.venue_id)
    assert keys_for(cast.admin) == ["secret", "open"]

    deleting.delete_venue(cast.admin, own.paper.venue_id)
    assert [table.objects.count() for table in (Venue, ReportedPaper, Disagreement)] == [0, 0, 0]
    assert AuditEntry.objects.filter(action="deleted reports").count() == 2


def test_other_roles_see_no_report(cast, secret):
    for member in (cast.ann, cast.eve):
        with pytest.raises(NotAllowedError):
            visibility.papers_for(member)


@pytest.mark.parametrize("imported", ["before", "after"])
def test_an_editor_who_labels_is_not_served_a_paper_whose_report_they_saw(
    study, cast, work, imported
):
    both = make_member(study, "both", Role.EDITOR, Role.ANNOTATOR)
    if imported == "before":
        ingest(study, paper("p1"))
    send(both, work, reviewed("p1"))
    if imported == "after":
        ingest(study, paper("p1"))

    assert leases.next_lease(both) is None
    assert leases.next_lease(cast.ann).pair.paper.key == "p1"
