"""Install what pyproject.toml asks for into .venv, unless the same list is already there."""

import fcntl
import hashlib
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ENVIRONMENT = Path(".venv")
CONSTRAINTS = Path("constraints.txt")


def install(*, dev: bool) -> None:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    wanted = {"main": project["dependencies"], **(project["optional-dependencies"] if dev else {})}
    stamps = {
        ENVIRONMENT / f"installed-{group}": _fingerprint(names) for group, names in wanted.items()
    }
    python = ENVIRONMENT / "bin" / "python"
    ENVIRONMENT.mkdir(exist_ok=True)
    with (ENVIRONMENT / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (python.exists() and (ENVIRONMENT / "bin" / "pip").exists()):
            python.unlink(missing_ok=True)
            venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
        elif all(path.exists() and path.read_text() == text for path, text in stamps.items()):
            return
        print("Installing Lockhorn's dependencies. This takes a few minutes.", file=sys.stderr)
        names = [name for group in wanted.values() for name in group]
        command = [str(python), "-m", "pip", "install", "--quiet", "-c", str(CONSTRAINTS), *names]
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
            sys.exit("The dependencies could not be installed. pip's reason is above.")
        for path, text in stamps.items():
            path.write_text(text)


def _fingerprint(names: list[str]) -> str:
    return hashlib.sha256(repr((names, CONSTRAINTS.read_text())).encode()).hexdigest()


if __name__ == "__main__":
    install(dev=sys.argv[1:] == ["dev"])
