"""Time the labelling cycle over HTTP: save a label, and get the next pair.

    python -m benchmarks.speed [--postgresql URL] [--label-studio VENV] [--large]

It runs on SQLite, or in databases that it makes and drops on the PostgreSQL server.
"""

import argparse
import secrets
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks import label_studio
from benchmarks.speed import ANNOTATORS, UNIT, load, peer
from benchmarks.speed.site import Site

_WARM_UP_SECONDS = 3
_REFIT_ALWAYS = """
from annotation.domain import jobs
from annotation.models import Study
Study.objects.update(refit_every=5)
jobs.request(Study.objects.get(), "refit")
"""
_REFITS = """
from annotation.models import Job
print(Job.objects.filter(kind="refit", state="done").count())
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", default="", metavar="URL")
    parser.add_argument("--label-studio", type=Path, metavar="VENV", help="where it is installed")
    parser.add_argument("--large", action="store_true", help="add ten times the pairs, 90%% done")
    parser.add_argument("--pairs", type=int, default=50_000, help=f"a multiple of {UNIT}")
    parser.add_argument("--seconds", type=float, default=20, help="the length of each run")
    parser.add_argument("--wait", action="store_true", help="wait for Enter before timing")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def database() -> str:
            return arguments.postgresql and _new_database(stack, arguments.postgresql)

        sizes = [(arguments.pairs, 0.0), (10 * arguments.pairs, 0.9)][: 1 + arguments.large]
        theirs, queues = [], Counter[str]()
        with ThreadPoolExecutor() as pool:
            built = [pool.submit(Site, folder / str(size[0]), database(), *size) for size in sizes]
            if arguments.label_studio:
                started = label_studio.running(arguments.label_studio, folder / "peer", database())
                server = stack.enter_context(started)
                project = peer.fill(server, arguments.pairs)
                theirs = [peer.annotator(server, project, number, queues) for number in range(8)]
        sites = [each.result() for each in built]
        if arguments.wait:
            input("Ready.\n")
        for site in reversed(sites):
            with site.serving():
                _measure(site, arguments.seconds, with_refits=site is sites[0])
        if theirs:
            _alone_and_together("Label Studio", theirs, arguments.seconds)
            print(f"  Served by: {dict(queues)}")


def _measure(site: Site, seconds: float, *, with_refits: bool) -> None:
    eight = [site.annotator(number) for number in range(8)]
    # The workers are still starting.
    time.sleep(2 * _WARM_UP_SECONDS)
    _alone_and_together(f"Lockhorn, {site.title}", eight, seconds)
    if not with_refits:
        return
    print("  Script and style: {:,} bytes, {:,} compressed".format(*site.weight()))
    crowd = eight + [site.annotator(number) for number in range(8, ANNOTATORS)]
    _show(f"{ANNOTATORS}, each every 5 s", load.run(crowd, seconds, every=5))
    before = int(site.shell(_REFIT_ALWAYS + _REFITS))
    _show("The same, during refits", load.run(crowd, 2 * seconds, every=5))
    _show("Eight, during refits", load.run(eight, seconds))
    print(f"  Refits that ended meanwhile: {int(site.shell(_REFITS)) - before}")


def _alone_and_together(title: str, eight: list[load.Cycle], seconds: float) -> None:
    print(title)
    load.run(eight, _WARM_UP_SECONDS)
    _show("One annotator", load.run(eight[:1], seconds))
    _show("Eight annotators", load.run(eight, seconds))


def _show(name: str, timing: load.Timing) -> None:
    print(f"  {name:26}{timing}", flush=True)


def _new_database(stack: ExitStack, url: str) -> str:
    name = f"benchmark_{secrets.token_hex(4)}"
    server = stack.enter_context(psycopg.connect(url, autocommit=True))
    server.execute(f"CREATE DATABASE {name}")
    stack.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(url)._replace(path=f"/{name}").geturl()


if __name__ == "__main__":
    main()
