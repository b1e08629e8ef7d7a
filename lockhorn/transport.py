"""kombu's filesystem transport, made safe for kills, full disks and readers beside writers."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Fan-out keeps bindings in a file, and once that is left empty no message is ever sent again.
    # Without it they stay in memory, and every process declares the queues that it uses.
    supports_fanout = False
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # The stock channel writes in place, so a worker can read half a message and die of it.
        name = f"{time.time_ns()}_{uuid.uuid4()}"
        draft = Path(self.data_folder_out) / f"{name}.draft"
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_name(f"{name}.{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # The stock channel first moves a message to the temporary folder, which may be full.
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = path.read_bytes()
                # Of two readers, only one can delete it.
                path.unlink()
                return loads(content)
            except (FileNotFoundError, ValueError):
                # A power cut can still leave an empty file. Its job is in the database.
                continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
