import sys

import pytest
from django.db import OperationalError, connection
from django.test import Client

from annotation.domain import accounts, jobs, patrol, status
from annotation.models import Worker


def test_the_page_shows_workers_queues_devices_and_faults(study, cast, client_of, clock, settings):
    accounts.make_site_admin(cast.admin.user)
    patrol.patrol("old@here", ["fast"])
    clock.advance(minutes=5)
    patrol.patrol("gpu@there", ["training"])
    Worker.objects.filter(queue="training").update(device="CUDA (An invented GPU)")
    jobs.request(study, "refit")
    jobs.request(study, "tag")
    study.jobs.filter(kind="tag").update(state="running", started_at=clock.now)
    settings.MEDIA_ROOT = settings.STORAGE_PLACE = settings.DATA_FOLDER / "not-mounted"

    page = client_of(cast.admin).get("/status/")

    shown = page.context["status"]
    assert [(q.workers, q.waiting, len(q.running)) for q in shown.queues] == [
        (0, 1, 0),
        (0, 0, 1),
        (1, 0, 0),
    ]
    assert [(worker.name, alive) for worker, alive in shown.workers] == [
        ("old@here", False),
        ("gpu@there", True),
    ]
    assert [part.name for part in shown.parts if part.fault] == ["Storage"]
    for text in ("CUDA (An invented GPU)", "lockhorn worker fast", "Tag reviews, in Trial"):
        assert text in page.text
    assert (status.attended_from("there"), status.attended_from("here")) == ({"training"}, set())


def test_a_worker_reports_a_gpu_that_is_missing_and_loads_no_torch_otherwise(monkeypatch, request):
    request.addfinalizer(status._device.cache_clear)
    status._device.cache_clear()
    monkeypatch.setenv("LOCKHORN_DEVICE", "cuda:99")
    assert "finds no such GPU" in status.own_device()

    monkeypatch.delenv("LOCKHORN_DEVICE")
    monkeypatch.delitem(sys.modules, "torch")
    assert status.own_device() == ""


@pytest.mark.django_db
def test_probes_answer_any_host_and_only_readiness_needs_the_database():
    client = Client(headers={"Host": "192.0.2.7:8000"})

    def refuse(*query):
        raise OperationalError("The server is down")

    assert [client.get(path).status_code for path in ("/healthz", "/readyz", "/")] == [
        200,
        200,
        400,
    ]
    with connection.execute_wrapper(refuse):
        assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
