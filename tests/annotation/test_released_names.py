"""Functions that have moved since a release, and must stay where its programs look for them."""

from annotation import tasks
from annotation.domain import members
from lockhorn import processes


def test_a_study_is_still_locked_through_members(study):
    assert members.lock_study(study) == study


def test_a_worker_still_gives_way_through_tasks(monkeypatch):
    calls = []
    monkeypatch.setattr(processes, "give_way_to_pages", lambda: calls.append("gave way"))

    tasks.give_way_to_pages(sender=None)

    assert calls == ["gave way"]
