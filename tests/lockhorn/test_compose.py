"""docker-compose.yml, read by Compose itself. Its commands are run here, with no containers."""

import contextlib
import hashlib
import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys

import psycopg
import pytest
import requests

from tests import servers
from tests.deployment import ROOT, Deployment, deployed, wait_for

pytestmark = pytest.mark.skipif(
    not shutil.which("docker-compose"), reason="docker-compose is not on PATH"
)

SECRETS = {name: secrets.token_hex(32) for name in ("LOCKHORN_SECRET_KEY", "POSTGRES_PASSWORD")}


@pytest.fixture
def compose(tmp_path):
    """Run `config` on a copy, so that a developer's own .env stays out of it."""
    copy = shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config(*options, **variables):
        (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        command = ["docker-compose", "--file", copy, *options, "config", "--format=json"]
        done = subprocess.run(command, env={"PATH": os.environ["PATH"]}, capture_output=True)
        return done.stderr.decode() if done.returncode else json.loads(done.stdout)["services"]

    return config


def test_the_file_is_valid_and_has_no_default_secret(compose):
    services = compose("--profile=gpu", **SECRETS)

    assert set(compose(**SECRETS)) == set(services) - {"gpu-worker"}
    assert set(services) == {"web", "worker", "gpu-worker", "postgres", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    published = [(name, p["host_ip"]) for name, s in services.items() for p in s.get("ports", ())]
    assert published == [("web", "127.0.0.1")]
    assert re.findall(r"^USER (.*)", (ROOT / "Dockerfile").read_text(), re.M) == ["10001"]
    for missing in SECRETS:
        assert f"Set {missing} in .env" in compose(**SECRETS | {missing: ""})


class Container:
    """A service's own command and environment, with a data folder that no other can see."""

    def __init__(self, service, folder, port, outside):
        folder.mkdir()
        self.service, self.log = service, folder / "log"
        self.place = Deployment(folder, **service["environment"] | outside)
        self.swap = lambda word: word.replace("8000", str(port)).replace("0.0.0.0", "127.0.0.1")

    def arguments(self, words):
        program, *rest = map(self.swap, words)
        return [
            *{"lockhorn": [sys.executable, ROOT / "manage.py"], "python": [sys.executable]}[
                program
            ],
            *rest,
        ]

    def __enter__(self):
        command = self.arguments(self.service["command"])
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=self.place.environment, stderr=log)
        return self

    def __exit__(self, *error):
        self.process.terminate()
        assert self.process.wait(timeout=60) == 0, self.log.read_text()

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        form, *words = self.service["healthcheck"]["test"]
        command = self.arguments(shlex.split(*words) if form == "CMD-SHELL" else words)
        return not subprocess.run(
            command, env=self.place.environment, capture_output=True
        ).returncode


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="DATABASE_URL names no PostgreSQL")
def test_its_commands_run_a_study_on_postgresql_redis_and_s3_with_two_workers(compose, tmp_path):
    # Without the fast queue, which would load a model.
    services = compose(**SECRETS, LOCKHORN_CPU_QUEUES="slow", LOCKHORN_STORAGE="s3://reviews/site")
    port, demo = servers.free_port(), ROOT / "fixtures" / "demo"
    with contextlib.ExitStack() as stack:
        aws, bucket = stack.enter_context(servers.s3("reviews"))
        broker = stack.enter_context(servers.redis(tmp_path, *services["redis"]["command"][1:]))
        host = stack.enter_context(deployed(tmp_path))
        outside = aws | {
            "CELERY_BROKER_URL": broker,
            "DATABASE_URL": host.environment["DATABASE_URL"],
            # No worker patrols during the test, so only a message through Redis can start a job.
            "LOCKHORN_JOB_TIMEOUT": "6000",
        }
        # All at once, on an empty database: they must take turns to migrate it.
        web, *workers = [
            stack.enter_context(Container(services[name], tmp_path / str(number), port, outside))
            for number, name in enumerate(["web", "worker", "worker"])
        ]
        wait_for(web.is_healthy)
        host.run("ingest", "Trial", demo / "gold.csv")
        host.run("member", "Trial", "ada", "admin")
        bearer = {"Authorization": f"Bearer {host.run('token', 'ada').strip()}"}
        wait_for(workers[0].is_healthy)

        def call(method, path, **given):
            address = f"http://127.0.0.1:{port}/api/v1/studies/trial/{path}"
            reply = requests.request(method, address, headers=bearer, **given)
            assert reply.ok, reply.text
            return reply

        def finish(job):
            def ended():
                found = call("GET", f"jobs/{job['id']}/").json()
                return found["state"] not in ("queued", "running") and found

            assert (found := wait_for(ended))["state"] == "done", found

        sent = call(
            "POST", "uploads/", files={"files": ("v.csv", (demo / "votes.csv").read_bytes())}
        )
        finish(sent.json()["job"])
        finish(call("POST", f"uploads/{sent.json()['id']}/import/").json()["job"])
        for job in [call("POST", "releases/", json={"name": n}).json() for n in ("v1", "v2")]:
            finish(job)

        zipped = call("GET", "releases/v2/download/").content
        assert hashlib.sha256(zipped).hexdigest() == call("GET", "releases/v2/").json()["sha256"]
        assert [each.key.split("/")[:2] for each in bucket.objects.all()] == [
            ["site", "releases"]
        ] * 2
        assert len(call("GET", "export/").text.splitlines()) > 100
        with psycopg.connect(outside["DATABASE_URL"]) as database:
            assert database.execute("SELECT count(*) FROM annotation_worker").fetchone() == (2,)
            assert database.execute("SELECT max(attempts) FROM annotation_job").fetchone() == (1,)

    assert not list(tmp_path.glob("*/data/files"))
    lines = "".join(each.log.read_text() for each in (web, *workers)).splitlines()
    logged = [json.loads(line) for line in lines if line.startswith("{")]
    assert {(each["level"], each["message"]) for each in logged} == {
        ("INFO", "request"),
        ("INFO", "job"),
    }
