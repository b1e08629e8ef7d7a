import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lockhorn.settings")
application = get_wsgi_application()

import lockhorn.celery  # noqa: E402, F401  (makes it the app through which jobs wake a worker)
