"""Where Lockhorn finds its own files, and where it keeps the user's."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries templates, static files and fixtures inside this package; a checkout, beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


def data_folder() -> Path:
    """Return the data folder, created for its owner alone since it holds confidential reviews."""
    default = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "lockhorn"
    folder = Path(os.environ.get("LOCKHORN_DATA") or default).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Read the folder's secret key, generating it on first use."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Unlike a rename, a link fails if a second process has made its key meanwhile.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
