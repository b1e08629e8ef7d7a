import errno
import threading
from pathlib import Path

import pytest
from kombu import Connection

from lockhorn.transport import Transport


@pytest.fixture
def connect(tmp_path):
    """kombu remembers bindings for the whole process, so each test names a queue of its own."""
    (tmp_path / "messages").mkdir()
    folders = dict.fromkeys(("data_folder_in", "data_folder_out"), str(tmp_path / "messages"))
    options = folders | {"control_folder": str(tmp_path / "control"), "polling_interval": 0.001}
    return lambda: Connection(
        "filesystem://localhost", transport=Transport, transport_options=options
    )


def test_every_message_arrives_whole_while_another_thread_writes(connect):
    bodies = [f"{number} " * 2000 for number in range(300)]

    def send():
        with connect() as connection:
            queue = connection.SimpleQueue("busy")
            for body in bodies:
                queue.put(body)

    with connect() as connection:
        queue = connection.SimpleQueue("busy", no_ack=True)
        sender = threading.Thread(target=send)
        sender.start()
        received = [queue.get(timeout=30).payload for _ in bodies]
        sender.join()

    assert sorted(received) == sorted(bodies)


def test_an_empty_file_left_by_a_power_cut_is_passed_over(connect, tmp_path):
    (tmp_path / "messages" / "0_lost.cut.msg").touch()
    with connect() as connection:
        queue = connection.SimpleQueue("cut", no_ack=True)
        queue.put("wake")

        assert queue.get(timeout=30).payload == "wake"


def test_bindings_cut_short_by_a_kill_stop_no_message(connect, tmp_path):
    (tmp_path / "control").mkdir()
    (tmp_path / "control" / "bound.exchange").touch()
    with connect() as connection:
        queue = connection.SimpleQueue("bound", no_ack=True)
        queue.put("wake")

        assert queue.get(timeout=30).payload == "wake"


def test_a_full_disk_leaves_no_draft(connect, tmp_path, monkeypatch):
    def write_nothing(path, text):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_nothing)
    with connect() as connection, pytest.raises(OSError, match="No space"):
        connection.SimpleQueue("full").put("wake")

    assert list((tmp_path / "messages").iterdir()) == []
