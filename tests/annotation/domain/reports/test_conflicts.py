"""A conflict of interest follows a paper's id, whichever way and whenever the paper arrives."""

import pytest

from annotation.domain import access, bars, patrol, uploads
from annotation.domain.importing import pipeline
from annotation.domain.queue import leases
from annotation.domain.reports import assigning, deleting, opting_in
from annotation.models import Bar, Lease, Role
from annotation.models.reports import ReportBar
from tests.factories import ingest, make_member, paper, row
from tests.reports import file_of, keys_for, reviewed, send


@pytest.fixture
def both(study):
    return make_member(study, "both", Role.EDITOR, Role.ANNOTATOR)


def open_to(member):
    return sorted(access.papers_for(member).values_list("key", flat=True))


@pytest.fixture
def venue(study, cast, work):
    """Its paper p1 has the id of another in the study, so its copy takes a new one."""
    ingest(study, row("p1", 1, label="n"))
    return send(cast.admin, work, paper("p1")).paper.venue_id


@pytest.mark.parametrize("arriving", [paper("p1"), row("p1")])
@pytest.mark.parametrize("imported", ["before", "after"])
def test_a_conflict_on_reports_covers_an_imported_paper(study, cast, both, imported, arriving):
    if imported == "before":
        ingest(study, arriving)
        leases.next_lease(both)
    assigning.bar(cast.admin, both.pk, ["p1"], reason="A colleague")
    ingest(study, arriving, row("p2", label="n"))

    assert open_to(both) == ["p2"]
    assert not both.leases.filter(state=Lease.State.HELD).exists()
    assert leases.next_lease(both) is None
    assert list(Bar.objects.values_list("member", "set_by", "reason")) == [
        (both.pk, cast.admin.pk, "A colleague")
    ]


def test_a_conflict_stays_in_its_study(study, cast, both):
    assigning.bar(cast.admin, both.pk, ["p1"])
    pipeline.ingest("Another", [paper("p1")])
    bars.catch_up()

    assert not Bar.objects.exists()


def test_a_conflict_hides_the_sample_of_an_import(cast, work):
    assigning.bar(cast.admin, cast.admin.pk, ["p1"])
    made = uploads.receive(cast.admin, [file_of(reviewed("p1"), reviewed("p2"))])
    work()

    assert [x["paper_id"] for x in uploads.find(cast.admin, made.pk).preview["papers"]] == ["p2"]


def test_a_conflict_stored_by_the_first_release_reaches_the_studys_paper(study, cast, both):
    ingest(study, paper("p1"))
    ReportBar.objects.create(member=both, key="p1", set_by=cast.admin)

    patrol.patrol("worker", [])

    assert open_to(both) == []


@pytest.mark.parametrize("lifted", ["reports", "paper", "copy"])
@pytest.mark.parametrize("placed", ["paper", "copy"])
def test_a_conflict_is_placed_and_lifted_everywhere(study, cast, work, both, venue, placed, lifted):
    opting_in.opt_in(cast.admin, venue)
    work()
    deleting.delete_venue(cast.admin, venue)
    papers = dict(zip(("paper", "copy"), study.papers.order_by("id"), strict=True))

    bars.bar(cast.admin, both.pk, papers[placed].pk)
    send(cast.admin, work, paper("p1"), venue="Later")
    assert (open_to(both), keys_for(both)) == ([], [])

    assigning.bar(cast.admin, both.pk, ["p1"])
    if lifted == "reports":
        assigning.unbar(cast.admin, both.pk, both.report_bars.get().pk)
    else:
        bars.unbar(cast.admin, both.pk, papers[lifted].pk)
    bars.catch_up()
    assert (len(open_to(both)), keys_for(both)) == (2, ["p1"])


class Killed(BaseException):
    pass


@pytest.mark.parametrize("merged", [True, False])
def test_a_copy_is_never_open_even_if_its_job_dies(study, cast, work, venue, monkeypatch, merged):
    barred, reader = (make_member(study, n, Role.EDITOR, Role.ANNOTATOR) for n in ("one", "two"))
    assigning.bar(cast.admin, barred.pk, ["p1"])
    send(reader, work, paper("p1"), reviewed("p2"))
    send(reader, work, paper("p1"), venue="Read")
    opting_in.opt_in(cast.admin, venue)
    finish = pipeline.finish

    def die(published=None, progress=None):
        if merged and published:
            finish(published)
        raise Killed

    with monkeypatch.context() as patched:
        patched.setattr(pipeline, "finish", die)
        patched.setattr(pipeline, "finish_all", die)
        with pytest.raises(Killed):
            work()
    deleting.delete_venue(cast.admin, venue)
    pipeline.finish_all()

    assert open_to(barred) == ["p2"]
    assert leases.next_lease(reader) is None
    assert leases.next_lease(cast.ann).pair.paper.key.startswith("p1 (Tides")
