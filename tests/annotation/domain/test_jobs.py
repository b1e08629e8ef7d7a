import errno
import threading
from contextlib import ExitStack
from datetime import timedelta
from unittest.mock import MagicMock

import pytest
from celery import signals
from django.db import OperationalError
from django.utils import timezone

from annotation import tasks
from annotation.domain import jobs, patrol, working
from annotation.domain.errors import RuleError
from annotation.models import Job
from tests.deployment import wait_for
from tests.factories import add_papers, at_once, change, label_next

calls = []


def scripted(run):
    """A job that does as its arguments say."""
    calls.append(run.job.pk)
    script = run.job.arguments.get("then")
    if script == "refuse":
        raise RuleError("Too few labels.")
    if script == "crash":
        raise KeyError("confidential text")
    if script == "lose the database":
        raise OperationalError("the connection is lost")
    if script == "fill the disk":
        raise RuleError("It could not be stored.") from OSError(errno.ENOSPC, "No space")
    if script == "take an hour":
        hour_ago = timezone.now() - timedelta(hours=1)
        run.row().update(started_at=hour_ago, heartbeat_at=hour_ago)
        wait_for(run.row().filter(heartbeat_at__gt=hour_ago).exists, seconds=20)
        working.requeue_quiet_jobs()
        working.work("slow")
    if script == "be overtaken":
        Job.objects.filter(pk=run.job.pk).update(attempts=2)
        with run.write():
            calls.append("overwrote")
    if script in ("be stopped", "be stopped with a successor") and not run.is_repeat:
        if script.endswith("successor"):
            jobs.request(run.study, "scripted")
        signals.worker_shutting_down.send(sender="worker")
        wait_for(lambda: not Job.objects.filter(state="running").exists(), seconds=20)
        with run.write():
            calls.append("overwrote")
    return "Done."


@pytest.fixture(autouse=True)
def kind(monkeypatch):
    calls.clear()
    monkeypatch.setattr(working, "_leaving", threading.Event())
    monkeypatch.setattr(working, "_GIVE_BACK_SECONDS", 0.05)
    monkeypatch.setitem(jobs.KINDS, "scripted", jobs.Kind("Test", "slow", f"{__name__}.scripted"))


def perform(study, then=None):
    job = jobs.request(study, "scripted", arguments={"then": then})
    working.work("slow")
    job.refresh_from_db()
    return job


def test_asking_twice_queues_one_job(study):
    assert jobs.request(study, "scripted") == jobs.request(study, "scripted")


@pytest.mark.parametrize(
    ("then", "state", "message"),
    [
        (None, "done", "Done."),
        ("refuse", "failed", "Too few labels."),
        ("crash", "failed", "An unexpected KeyError. The worker's log has the details."),
    ],
)
def test_a_job_ends_with_a_line_for_the_admin(study, then, state, message):
    job = perform(study, then)

    assert (job.state, job.message) == (state, message)


def test_an_older_run_never_writes_over_a_newer_one(study):
    job = perform(study, "be overtaken")

    assert (calls, job.state) == ([job.pk], "running")


def test_a_job_waits_while_its_predecessor_runs(study):
    change(jobs.request(study, "scripted"), state="running")

    assert (perform(study).state, calls) == ("queued", [])


def test_a_cancelled_job_does_not_run(study, cast):
    jobs.cancel(cast.admin, jobs.request(study, "scripted").pk)
    working.work("slow")

    assert calls == []


def test_a_job_whose_worker_keeps_dying_is_requeued_and_then_failed(study, clock):
    job, states = jobs.request(study, "scripted"), []
    for attempt in (1, 2, 3):
        change(job, state="running", attempts=attempt, heartbeat_at=clock.now)
        for seconds in (59, 2):
            clock.advance(seconds=seconds)
            working.requeue_quiet_jobs()
            job.refresh_from_db()
            states.append(job.state)

    assert states == ["running", "queued", "running", "queued", "running", "failed"]
    assert job.message.startswith("Its worker stopped 3 times")


@pytest.mark.parametrize("fault", ["lose the database", "fill the disk"])
@pytest.mark.parametrize(("lasts", "state"), [(2, "done"), (3, "failed")])
def test_a_job_is_tried_again_after_a_fault_that_may_pass(study, clock, fault, lasts, state):
    job = jobs.request(study, "scripted")
    for attempt in range(4):
        change(job, arguments={"then": fault if attempt < lasts else None})
        working.work("slow")
        clock.advance(seconds=61)
        working.requeue_quiet_jobs()

    job.refresh_from_db()
    assert (job.state, len(calls)) == (state, 3)
    assert job.message.startswith("Done." if state == "done" else "The disk was full or the data")


def test_a_worker_that_starts_before_its_database_patrols_later(monkeypatch):
    def go_round(name, queues):
        calls.append(name)
        raise OperationalError("the database system is starting up")

    monkeypatch.setattr(patrol, "patrol", go_round)
    monkeypatch.setattr(patrol, "SECONDS", 0.1)
    with ExitStack() as running:
        monkeypatch.setattr(tasks, "_while_running", running)
        with pytest.raises(OperationalError):
            tasks.start_patrol(MagicMock())

        assert wait_for(lambda: len(calls) > 1, seconds=20)


@pytest.mark.django_db(transaction=True)
def test_a_message_delivered_to_several_workers_runs_the_job_once(study):
    job = jobs.request(study, "scripted")

    assert at_once(*[lambda: working.work("slow")] * 4) == [None] * 4
    assert calls == [job.pk]


@pytest.mark.django_db(transaction=True)
def test_a_long_job_is_not_taken_from_a_worker_that_lives(study, monkeypatch):
    monkeypatch.setattr(working, "_HEARTBEAT_SECONDS", 0.1)

    job = perform(study, "take an hour")

    assert (calls, job.state, job.attempts) == ([job.pk], "done", 1)


@pytest.mark.django_db(transaction=True)
def test_an_orderly_stop_gives_the_job_back_at_once_and_costs_it_no_try(study):
    job = perform(study, "be stopped")
    assert (calls, job.state, job.attempts) == ([job.pk], "queued", 0)

    working._leaving.clear()
    working.work("slow")

    job.refresh_from_db()
    assert (calls, job.state, job.attempts) == ([job.pk] * 2, "done", 1)


@pytest.mark.django_db(transaction=True)
def test_a_stopping_worker_leaves_the_waiting_successor_in_its_jobs_place(study):
    job = perform(study, "be stopped with a successor")

    states = study.jobs.order_by("id").values_list("state", flat=True)
    assert (calls, list(states)) == ([job.pk], ["cancelled", "queued"])


def test_a_run_that_was_given_back_cannot_touch_the_next_one_of_its_number(study):
    job = jobs.request(study, "scripted")
    change(job, state="running", attempts=1)
    run = working.Run(job)
    run.give_back()
    change(job, state="running", attempts=1)

    run.give_back()

    assert (run.beat(), study.jobs.get().state) == (False, "running")


def test_a_queue_is_unattended_until_a_worker_patrols_it(db, clock):
    patrol.patrol("worker", ["fast"])
    assert jobs.unattended_queues() == ["slow", "training"]

    clock.advance(minutes=2)

    assert jobs.unattended_queues() == ["fast", "slow", "training"]


def test_every_few_labels_ask_for_a_refit(study, cast):
    change(study, refit_every=3)
    add_papers(study, pairs=6)
    refits, asked = study.jobs.filter(kind="refit"), []
    for _ in range(6):
        refits.update(state="done")
        label_next(cast.ann)
        asked.append(refits.filter(state="queued").exists())

    assert asked == [False, False, True, False, False, True]
