import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lockhorn.settings")
application = get_wsgi_application()
# A request makes thousands of short-lived objects, and the default looks for cycles every 700.
gc.set_threshold(20_000)

import lockhorn.celery  # noqa: E402, F401  (makes it the app through which jobs wake a worker)
