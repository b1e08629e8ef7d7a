"""Lockhorn run as a user runs it: real commands and a real `serve`, on data of their own."""

import contextlib
import os
import re
import subprocess
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

ROOT = Path(__file__).resolve().parents[1]


def wait_for(condition, seconds=120):
    """Poll until the condition gives something true. The limit only stops a hung test."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return result


class Deployment:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.environment = os.environ | {"LOCKHORN_DATA": str(folder / "data")} | environment
        self.server = None

    def start(self, *arguments, **options):
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, cwd=self.folder, **options)

    def run(self, *arguments, status=0):
        """Run a command, and return its standard output, or its standard error if it must fail."""
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = (stream.decode() for stream in process.communicate(timeout=300))
        assert process.returncode == status, errors
        return errors if status else output

    def serve(self, *arguments):
        """Start `serve`, and set `url`, `greeting` and the demo's `passwords`."""
        self.server = self.start("serve", "--port", "0", *arguments, stdout=subprocess.PIPE)
        self.greeting = ""
        while "Ctrl-C" not in self.greeting:
            line = self.server.stdout.readline().decode()
            assert line, f"serve stopped after printing: {self.greeting}"
            self.greeting += line
        self.url = re.search(r"http://[^/]+", self.greeting)[0]
        self.passwords = dict(re.findall(r"^  (\S+) +(\S+)$", self.greeting, re.MULTILINE))

    def stop(self):
        if self.server:
            self.server.terminate()
            self.server.communicate(timeout=60)
            self.server = None


@contextlib.contextmanager
def deployed(folder, **environment):
    """A deployment on SQLite, or on a new database of the PostgreSQL in DATABASE_URL."""
    with contextlib.ExitStack() as stack:
        if (url := os.environ.get("DATABASE_URL")) and "DATABASE_URL" not in environment:
            name = f"lockhorn_{uuid.uuid4().hex}"
            server = stack.enter_context(psycopg.connect(url, autocommit=True))
            server.execute(f"CREATE DATABASE {name}")
            stack.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
            environment["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
        deployment = Deployment(folder, **environment)
        stack.callback(deployment.stop)
        yield deployment
