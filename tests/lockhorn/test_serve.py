import functools
import os
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.deployment import ROOT, deployed, wait_for

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def children(pid):
    found = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(child) for child in found]


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def gives_way(pid):
    return os.getpriority(os.PRIO_PROCESS, pid) > os.getpriority(os.PRIO_PROCESS, 0)


@linux
def test_serve_answers_stops_everything_on_a_signal_and_keeps_its_data(tmp_path):
    seen = []
    with deployed(tmp_path, LOCKHORN_ENCODER=str(tmp_path / "no-model")) as lockhorn:
        for ending in (signal.SIGINT, signal.SIGTERM):
            lockhorn.serve("--demo")
            assert urllib.request.urlopen(f"{lockhorn.url}/healthz").status == 200
            seen.append((lockhorn.passwords, lockhorn.run("export", "demo")))
            started = descendants(lockhorn.server.pid)
            if not seen[1:]:
                wait_for(lambda pids=started: sum(map(gives_way, pids)) == 3)

            lockhorn.server.send_signal(ending)

            assert lockhorn.server.wait(timeout=60) == 0
            assert len(started) >= 4
            wait_for(lambda started=started: not any(map(running, started)), seconds=10)
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", urlsplit(lockhorn.url).port))
            lockhorn.stop()

    assert seen[0] == seen[1]
    assert list(seen[0][0]) == ["admin", "expert", "annotator-1", "annotator-2", "editor"]
    assert (tmp_path / "data").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("before", "said"), [([], b""), (["nohup"], b"still here\n")])
def test_a_closed_terminal_stops_the_server_unless_under_nohup(before, said):
    script = (
        "import signal; from lockhorn import processes; processes.leave_on_signals(); "
        "signal.raise_signal(signal.SIGHUP); print('still here')"
    )
    # The tests themselves may run under nohup.
    default = functools.partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)

    command = [*before, sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=ROOT, preexec_fn=default) == said


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, deployed(tmp_path) as lockhorn:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1, port {port}" in lockhorn.run(
            "serve", "--port", port, status=1
        )


def test_the_web_process_imports_no_model_library():
    script = (
        "import sys, lockhorn.wsgi, lockhorn.urls;"
        "print({'torch', 'transformers', 'sklearn'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b"set()\n"
