"""A real `lockhorn serve` on the invented study, and annotators who use its labelling page."""

import gzip
import os
import random
import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.speed.load import Browser, Cycle

_PAGE = "/studies/speed/label/"
_ANSWER = re.compile(rf'action="({_PAGE}[^"]+)"')


class Site:
    def __init__(self, folder: Path, database: str, pairs: int, share_labelled: float) -> None:
        self._port = 0
        self._variables = os.environ | {
            "LOCKHORN_DATA": str(folder),
            "DATABASE_URL": database,
            "CELERY_BROKER_URL": "",
            "DJANGO_SETTINGS_MODULE": "lockhorn.settings",
        }
        # Several are built at once.
        size = str(pairs), str(share_labelled)
        built = self._python("benchmarks.speed.study", *size, OMP_NUM_THREADS="1")
        self.title, *self._sessions = built.splitlines()

    def shell(self, code: str) -> str:
        return self._python("lockhorn", "shell", "-v0", "-c", code)

    @contextmanager
    def serving(self) -> Iterator[None]:
        command = [sys.executable, "-m", "lockhorn", "serve", "--port=0"]
        with subprocess.Popen(command, env=self._variables, stdout=subprocess.PIPE) as server:
            try:
                ports = (re.search(rb"http://[\d.]+:(\d+)", line) for line in server.stdout or ())
                self._port = int(next(filter(None, ports))[1])
                yield
            finally:
                server.terminate()

    def annotator(self, number: int) -> Cycle:
        browser, chance = self._browser(number), random.Random(number)
        headers = {"HX_Request": "true", "X_CSRFToken": browser.cookies["csrftoken"]}
        page = browser.send(_PAGE)

        def cycle() -> None:
            nonlocal page
            if not (address := _ANSWER.search(page)):
                raise SystemExit("Lockhorn served no pair.")
            value = "c" if chance.random() < 0.12 else "n"
            page = browser.send(address[1], f"value={value}", **headers)

        return cycle

    def weight(self) -> tuple[int, int]:
        """Bytes of script and style on the labelling page: as they are, and compressed."""
        browser = self._browser(0)
        paths = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', browser.send(_PAGE))
        files = [browser.send(path).encode() for path in paths]
        return sum(map(len, files)), sum(len(gzip.compress(file)) for file in files)

    def _browser(self, number: int) -> Browser:
        cookies = {"sessionid": self._sessions[number], "csrftoken": secrets.token_hex(16)}
        return Browser(self._port, **cookies)

    def _python(self, *arguments: str, **variables: str) -> str:
        command = [sys.executable, "-m", *arguments]
        return subprocess.check_output(command, env=self._variables | variables, text=True)
