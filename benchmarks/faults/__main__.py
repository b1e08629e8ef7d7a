"""Label from many clients while Lockhorn's processes are killed and its disk is filled.

    python -m benchmarks.faults embedded --kills 100
    python -m benchmarks.faults production --kills 100

Every process, PostgreSQL and Redis included, is started here on a disk of its own. It needs Linux,
and no network. The status is 1 if a promise was broken.
"""

import argparse
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.faults import set_ups
from benchmarks.faults.disk import own_disk
from lockhorn.cli import set_up_django

SET_UPS = {"embedded": set_ups.Embedded, "production": set_ups.Production}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    add = parser.add_argument
    add("set_up", choices=SET_UPS)
    add("--kills", type=int, default=100)
    add("--only", nargs="+", metavar="TARGET", help="kill only these, such as Redis")
    add("--seed", type=int, default=0, help="sets the order of the faults, and the answers")
    add("--clients", type=int, default=8)
    add("--job-timeout", type=int, default=12, metavar="SECONDS", help="LOCKHORN_JOB_TIMEOUT")
    add("--no-models", dest="models", action="store_false", help="the only jobs are releases")
    arguments = parser.parse_args()
    if lacking := SET_UPS[arguments.set_up].lacking():
        parser.exit(2, f"This needs {lacking}.\n")
    targets = SET_UPS[arguments.set_up].targets
    if not set(arguments.only or ()) <= set(targets):
        parser.error(f"the targets of this set-up are: {', '.join(targets)}")
    if not arguments.models and {set_ups.FAST, set_ups.TRAINING} & set(arguments.only or ()):
        parser.error("with no models, only the slow worker has jobs")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))

    folder = Path(tempfile.mkdtemp(prefix="lockhorn-faults-"))
    # PostgreSQL runs as another user, who must reach its own folder.
    folder.chmod(0o711)
    print(f"The services' logs are in {folder}", file=sys.stderr)
    if not _run(arguments, folder):
        sys.exit(1)
    shutil.rmtree(folder)


def _run(arguments: argparse.Namespace, folder: Path) -> bool:
    for name in list(os.environ):
        if name.startswith(("LOCKHORN_", "PG")) or name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            del os.environ[name]
    with own_disk(folder / "disk") as disk:
        set_up = SET_UPS[arguments.set_up](disk.path, logs=folder)
        os.environ |= set_up.environment | {
            "DJANGO_SETTINGS_MODULE": "lockhorn.settings",
            "LOCKHORN_DATA": str(disk.path / "data"),
            "LOCKHORN_ENCODER": str(folder / "encoder"),
            "LOCKHORN_JOB_TIMEOUT": str(arguments.job_timeout),
            "LOCKHORN_DEVICE": "cpu",
            "HF_HOME": str(folder / "no-models"),
            "HF_HUB_OFFLINE": "1",
            "OMP_NUM_THREADS": "1",
        }
        set_up_django()
        from benchmarks.faults import campaign

        try:
            return campaign.run(set_up, disk, arguments)
        finally:
            set_up.stop()


if __name__ == "__main__":
    main()
