"""kombu's filesystem transport, made safe for readers that run beside writers."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):  # type: ignore[misc]
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:
        # The stock channel writes in place, so a worker can read half a message and die of it.
        name = f"{time.time_ns()}_{uuid.uuid4()}"
        draft = Path(self.data_folder_out) / f"{name}.draft"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_name(f"{name}.{queue}.msg"))

    def _get(self, queue: str) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # A power cut can still leave an empty file. Its job is in the database.
            raise Empty from None


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
