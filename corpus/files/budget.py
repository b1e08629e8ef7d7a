"""The running count of files and unpacked bytes, held against the limits."""

from corpus.errors import InputError, Origin
from corpus.options import MIB, Limits

# Small files of one repeated row pack extremely well, and harm nobody.
_RATIO_APPLIES_FROM = 64 * MIB


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._files = 0
        self._stored = 0
        self._unpacked = 0

    def count_files(self, count: int, name: str) -> None:
        self._files += count
        if self._files > self.limits.files:
            cause = f"there are more files than the limit of {self.limits.files:,}"
            raise InputError(cause, Origin(name))

    def count_stored(self, size: int, name: str) -> None:
        self._stored += size
        self.check_file(size, name)

    def check_file(self, size: int, name: str) -> None:
        if size > self.limits.file_bytes:
            cause = f"the file is larger than the limit of {_size(self.limits.file_bytes)}"
            raise InputError(cause, Origin(name))

    def count_unpacked(self, size: int, name: str) -> None:
        self._unpacked += size
        if self._unpacked > self.limits.unpacked_bytes:
            cause = f"it unpacks to more than the limit of {_size(self.limits.unpacked_bytes)}"
            raise InputError(cause, Origin(name))
        if self._unpacked > max(_RATIO_APPLIES_FROM, self.limits.packing_ratio * self._stored):
            cause = f"it unpacks to more than {self.limits.packing_ratio} times its size"
            raise InputError(f"{cause}, which is the limit", Origin(name))


def _size(count: int) -> str:
    return f"{count // MIB:,} MiB" if count >= MIB else f"{count:,} bytes"
