"""One run: the faults in a seeded order, each once labelling has recovered, then the checks."""

import argparse
import contextlib
import itertools
import json
import logging
import random
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from annotation.domain import schema
from annotation.models import Job, Role
from benchmarks.faults import checks, set_ups, study
from benchmarks.faults.clients import API, Annotator, Connection, Ledger
from benchmarks.faults.disk import Disk
from benchmarks.faults.processes import kill_family

FULL_DISK = "full disk"

# No wait is longer, so every run ends.
_PATIENCE = 240
_KILLS_PER_FULL_DISK = 10
_UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)
_WORKERS = {set_ups.FAST: "refit", set_ups.SLOW: "release", set_ups.TRAINING: "classifier"}


class GaveUpError(Exception):
    """Lockhorn did not recover."""


def run(set_up: set_ups.SetUp, disk: Disk, arguments: argparse.Namespace) -> bool:
    """Print what was done and found, and say whether every promise held."""
    logging.getLogger("psycopg.pool").setLevel(logging.CRITICAL)
    # This process only looks on. A pool would keep dead connections, and wait before new ones.
    connection.settings_dict["OPTIONS"].pop("pool", None)
    campaign = Campaign(set_up, disk, arguments)
    try:
        campaign.begin()
        for fault in campaign.plan():
            campaign.strike(fault)
        campaign.end()
    except GaveUpError as error:
        campaign.breaches.append(f"Gave up waiting for {error}")
    campaign.report()
    return not campaign.breaches


def _use_up_log() -> None:
    """A database writes into the room that its log has already, and would not notice the disk."""
    with contextlib.suppress(DatabaseError), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # It holds up every writer for as long as it waits.
            cursor.execute("PRAGMA busy_timeout=100")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            cursor.execute("SELECT pg_switch_wal()")


class Campaign:
    def __init__(self, set_up: set_ups.SetUp, disk: Disk, arguments: argparse.Namespace) -> None:
        self.breaches: list[str] = []
        self._set_up, self._disk, self._arguments = set_up, disk, arguments
        self._random, self._ledger = random.Random(arguments.seed), Ledger()
        self._rush, self._struck = threading.Event(), Counter[str]()
        self._annotators: list[Annotator] = []
        # By id, since a study keeps only its latest refits.
        self._jobs: dict[int, Job] = {}
        # When the worker of each kind of job was last killed.
        self._killed_at = dict.fromkeys(_WORKERS.values(), timezone.now())
        self._felt = self._caught_writing = 0
        self._kinds = ["release", "refit", "classifier"] if arguments.models else ["release"]
        self._releases, self._began = itertools.count(1), time.monotonic()

    def begin(self) -> None:
        arguments, set_up = self._arguments, self._set_up
        set_up.start_stores()
        self._until("the database", lambda: connection.cursor())
        schema.migrate()
        study.create(pairs=200 + 15 * arguments.kills, models=arguments.models)
        self._admin = self._connect("admin", Role.ADMIN, pages=False)
        for number in range(arguments.clients):
            own = self._connect(f"a{number}", Role.ANNOTATOR, pages=number % 2 == 0)
            self._annotators.append(Annotator(f"a{number}", own, arguments.seed, self._rush))
        set_up.start_lockhorn()
        for annotator in self._annotators:
            annotator.start()
        self._recover()

    def plan(self) -> list[str]:
        """Each target once, so that a short run meets them all, then by their weights."""
        targets = self._set_up.targets
        idle = [worker for worker, kind in _WORKERS.items() if kind not in self._kinds]
        weights = {t: targets[t] for t in self._arguments.only or targets if t not in idle}
        rest = [target for target, weight in weights.items() for _ in range(weight - 1)]
        self._random.shuffle(rest)
        plan = list(itertools.islice(itertools.cycle([*weights, *rest]), self._arguments.kills))
        if not self._disk.refusal:
            plan += [FULL_DISK] * max(1, len(plan) // _KILLS_PER_FULL_DISK)
        self._random.shuffle(plan)
        return plan

    def strike(self, fault: str) -> None:
        delay, aimed = self._random.uniform(0.1, 0.6), self._random.random() < 0.7
        if fault == FULL_DISK:
            self._fill_disk(delay)
        else:
            self._kill(fault, delay, aimed=aimed)
        self._struck[fault] += 1
        self._recover()
        self._check(checks.models)
        seconds, labels = time.monotonic() - self._began, len(self._ledger.labels)
        print(f"{self._struck.total()}. {fault}: {seconds:.0f} s, {labels} labels", file=sys.stderr)

    def end(self) -> None:
        """Every job must end with nobody's help, and then one more of each kind must succeed."""
        for annotator in self._annotators:
            annotator.finish.set()
        self._rush.set()
        self._until("the last answers", lambda: not any(a.is_alive() for a in self._annotators))
        unfinished = Job.objects.filter(state__in=_UNFINISHED)
        try:
            self._until("the jobs to end", lambda: not unfinished.exists())
            last = [self._ask(kind) for kind in self._kinds]
            self._until("the last jobs", lambda: not unfinished.exists())
            failed = Job.objects.filter(pk__in=last).exclude(state=Job.State.DONE)
            self.breaches += [f"Failed after the last fault: a {job.kind}" for job in failed]
        finally:
            self._check(lambda: checks.labels(self._ledger.labels))
            self._check(lambda: checks.jobs(self._jobs.values()))
            for check in checks.pairs, checks.models, checks.releases:
                self._check(check)

    def report(self) -> None:
        ledger, struck = self._ledger, self._struck
        self.breaches += [f"Refused: {refusal}" for refusal in ledger.refusals]
        print(f"Kills: {struck.total() - struck[FULL_DISK]}")
        for fault, count in sorted(struck.items()):
            print(f"  {fault}: {count}")
        if self._disk.refusal:
            print(f"Skipped filling the disk, since none could be mounted: {self._disk.refusal}")
        else:
            print(f"Full disks that made a request fail: {self._felt}")
        print(f"Labels acknowledged: {len(ledger.labels)}")
        print(f"Requests cut off or failed, and sent again: {len(ledger.interrupted)}")
        jobs = self._jobs.values()
        print(f"Jobs: {len(jobs)}, of which run again: {sum(job.attempts > 1 for job in jobs)}")
        outcomes = Counter(
            f"{job.kind} {job.state} {job.message if job.state == Job.State.FAILED else ''}"
            for job in jobs
        )
        for outcome, count in sorted(outcomes.items()):
            print(f"  {count} {outcome}".rstrip())
        print(f"Kills that caught a model being written: {self._caught_writing}")
        print(f"Seconds: {time.monotonic() - self._began:.0f}")
        print(f"Broken promises: {len(self.breaches)}", *self.breaches[:30], sep="\n  ")

    def _kill(self, target: str, delay: float, *, aimed: bool) -> None:
        if kind := _WORKERS.get(target):
            self._catch_at_work(kind, storing=aimed and kind == "classifier")
        else:
            if target not in (set_ups.WEB, set_ups.WEB_PROCESS):
                self._ask("release")
            self._rush.set()
            time.sleep(delay)
        self._until(f"the {target} to start", lambda: self._kill_now(target))
        self._rush.clear()
        for worker, kind in _WORKERS.items():
            if target in (worker, set_ups.EVERYTHING):
                self._killed_at[kind] = timezone.now()

    def _kill_now(self, target: str) -> bool:
        found = self._set_up.find(target)
        for pid in found:
            kill_family(pid)
        return bool(found)

    def _catch_at_work(self, kind: str, *, storing: bool) -> None:
        """Wait until such a job runs, or has begun to write a model. It may end unseen instead."""
        folders = (Path(settings.MEDIA_ROOT) / "models", settings.DATA_FOLDER / "models")

        def entries() -> set[Path]:
            return {entry for folder in folders for entry in folder.glob("*")}

        before, job = entries(), Job.objects.filter(pk=self._ask(kind))

        def caught() -> bool:
            for _ in range(100 if storing else 0):
                if entries() - before:
                    self._caught_writing += 1
                    return True
                time.sleep(0.002)
            if not storing and job.filter(started_at__gt=self._killed_at[kind]).exists():
                return True
            return not job.filter(state__in=_UNFINISHED).exists()

        self._until(f"a {kind} to run", caught, pause=0 if storing else 0.05)

    def _fill_disk(self, delay: float) -> None:
        for kind in self._kinds:
            self._ask(kind)
        self._rush.set()
        time.sleep(delay)
        before, began = len(self._ledger.interrupted), time.monotonic()
        with self._disk.full() as filler:

            def felt() -> bool:
                filler.top_up()
                if len(self._ledger.interrupted) > before:
                    return time.monotonic() > began + 3
                _use_up_log()
                filler.top_up()
                return time.monotonic() > began + 15

            self._until("the full disk to be felt", felt)
        self._felt += len(self._ledger.interrupted) > before
        self._rush.clear()

    def _recover(self) -> None:
        wanted = len(self._ledger.labels) + 3
        self._rush.set()
        self._until("labelling to go on", lambda: len(self._ledger.labels) >= wanted)
        self._rush.clear()

    def _ask(self, kind: str) -> int:
        """Ask for a job as the admin does, unless one is under way, and return its id."""
        path, body = f"{API}/jobs/", dict[str, object](kind=kind)
        if kind == "classifier":
            body |= {"base": settings.ENCODER, "epochs": 1}
        asked: list[int] = []

        def ask() -> bool:
            under_way = Job.objects.filter(kind=kind, state__in=_UNFINISHED)
            asked.extend(under_way.order_by("-id").values_list("pk", flat=True))
            if not asked:
                if kind == "release":
                    request = f"{API}/releases/", json.dumps({"name": f"v{next(self._releases)}"})
                else:
                    request = path, json.dumps(body)
                if (reply := self._admin.attempt("POST", *request)) and reply[0] == 202:
                    asked.append(json.loads(reply[1])["id"])
            return bool(asked)

        self._until(f"a {kind} to be accepted", ask)
        return asked[0]

    def _check(self, check: Callable[[], Iterator[str]]) -> None:
        def look() -> bool:
            self._jobs |= Job.objects.in_bulk()
            self.breaches += [line for line in list(check()) if line not in self.breaches]
            return True

        self._until("the database", look)

    def _connect(self, name: str, role: Role, *, pages: bool) -> Connection:
        headers = study.headers_of(name, role, pages=pages)
        return Connection(self._set_up.port, headers, self._ledger)

    def _until(self, what: str, condition: Callable[[], object], *, pause: float = 0.1) -> None:
        deadline = time.monotonic() + _PATIENCE
        try:
            while time.monotonic() < deadline:
                self._set_up.keep_running()
                try:
                    if condition():
                        return
                except DatabaseError:
                    connection.close()
                    time.sleep(0.2)
                time.sleep(pause)
        finally:
            # An open connection would spare SQLite the recovery that follows a crash.
            connection.close()
        raise GaveUpError(what)
