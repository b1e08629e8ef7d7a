"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["LOCKHORN_DATA"] = tempfile.mkdtemp(prefix="lockhorn-test-")
for name in ("CELERY_BROKER_URL", "LOCKHORN_OIDC_ISSUER", "LOCKHORN_STORAGE", "LOCKHORN_URL"):
    os.environ.pop(name, None)
# Playwright keeps an event loop running in the thread from which tests query the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
atexit.register(shutil.rmtree, os.environ["LOCKHORN_DATA"], ignore_errors=True)

from lockhorn.settings import *  # noqa: F403
from lockhorn.settings import DATA_FOLDER, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
