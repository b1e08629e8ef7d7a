"""S3 as Django's storage, failing with `OSError` as a folder does, which callers expect."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        gone = isinstance(error, ClientError) and error.response["Error"].get("Code") in (
            "404",
            "NoSuchKey",
        )
        raise OSError(errno.ENOENT if gone else errno.EIO, f"S3: {error}") from error


class Storage(S3Storage):  # type: ignore[misc]
    # By default a whole model would be held in memory.
    max_memory_size = 8 << 20
    client_config = Config(connect_timeout=5, retries={"mode": "standard"})

    @_as_os_error()
    def _open(self, name: str, mode: str = "rb") -> Any:
        # Opening fetches the file, so that no later read can fail.
        return super()._open(name, mode).open(mode)

    @_as_os_error()
    def _save(self, name: str, content: Any) -> Any:
        return super()._save(name, content)

    @_as_os_error()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_as_os_error()
    def exists(self, name: str) -> Any:
        return super().exists(name)

    @_as_os_error()
    def listdir(self, name: str) -> Any:
        return super().listdir(name)

    @_as_os_error()
    def get_modified_time(self, name: str) -> Any:
        return super().get_modified_time(name)
