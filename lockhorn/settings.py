"""Settings, from the environment. docs/running.md lists the variables."""

from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from lockhorn import paths

env = environ.Env()

try:
    DATA_FOLDER = paths.data_folder()
    SECRET_KEY = env.str("LOCKHORN_SECRET_KEY", "") or paths.secret_key(DATA_FOLDER)
except OSError as error:
    raise ImproperlyConfigured(f"The data folder (LOCKHORN_DATA) is not usable: {error}") from error

FIXTURES_FOLDER = paths.ASSETS / "fixtures"
ENCODER = env.str("LOCKHORN_ENCODER", "") or None

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("LOCKHORN_HOSTS", default=[])]

INSTALLED_APPS = [
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotation.web.middleware.confidential",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotation.web.middleware.local_time",
]
ROOT_URLCONF = "lockhorn.urls"
WSGI_APPLICATION = "lockhorn.wsgi.application"
FORM_RENDERER = "annotation.web.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["annotation.web.filters", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]


def _database() -> dict[str, Any]:
    url = env.str("DATABASE_URL", "")
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql:// or sqlite://.")
    database: dict[str, Any] = (
        env.db_url_config(url)
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "lockhorn.sqlite3"}
    )
    if database["ENGINE"].endswith("sqlite3"):
        database["CONN_MAX_AGE"] = None
        database["OPTIONS"] = {
            # A deferred transaction that later writes fails at once with "database is locked".
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL, since a label must survive a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    else:
        database["CONN_HEALTH_CHECKS"] = True
        database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 10, "timeout": 10}
    return database


DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "annotation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "annotation.web.errors.csrf_failure"

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_FOLDER / "files"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotation.api.conventions.BearerToken"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.api.conventions.AnyAccept",
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "annotation.api.openapi.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{env.int('LOCKHORN_API_RATE', 1200)}/minute"},
    "EXCEPTION_HANDLER": "annotation.api.conventions.error_response",
    "NUM_PROXIES": 0,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Lockhorn",
    "VERSION": "1",
    "DESCRIPTION": "Make a token on your account page, and give it under **Authorize**.",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["annotation.api.openapi.add_errors"],
    "SERVE_INCLUDE_SCHEMA": False,
}

JOB_TIMEOUT = max(env.int("LOCKHORN_JOB_TIMEOUT", 60), 3)
BROKER_FOLDER = DATA_FOLDER / "broker"
BROKER_URL = env.str("CELERY_BROKER_URL", "")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
