"""A small disk that can be filled without harm to anything else."""

import contextlib
import errno
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_MEGABYTES = 512


@dataclass(frozen=True)
class Disk:
    """`refusal` says why `path` is an ordinary folder, which must not be filled."""

    path: Path
    refusal: str

    @contextlib.contextmanager
    def full(self) -> Iterator["Filler"]:
        if self.refusal:
            raise RuntimeError(f"{self.path} is not a disk of its own.")
        filler = Filler(self.path / "filler")
        try:
            filler.top_up()
            yield filler
        finally:
            filler.path.unlink(missing_ok=True)


@dataclass(frozen=True)
class Filler:
    path: Path

    def top_up(self) -> None:
        """Take whatever room there is, such as a failed job has just given back."""
        try:
            with self.path.open("ab", buffering=0) as file:
                for _ in range(_MEGABYTES + 1):
                    file.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


@contextlib.contextmanager
def own_disk(path: Path) -> Iterator[Disk]:
    """A tmpfs, where this user may mount one."""
    path.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={_MEGABYTES}m,mode=755", "tmpfs", str(path)]
    try:
        mounted = subprocess.run(command, capture_output=True, text=True)
        refusal = (mounted.stderr.partition("\n")[0] or "failed") if mounted.returncode else ""
    except OSError as error:
        refusal = str(error)
    try:
        yield Disk(path, refusal)
    finally:
        if not refusal:
            subprocess.run(["umount", "--lazy", str(path)], check=True)
