"""Settings, from the environment. docs/running.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from lockhorn import environment as env
from lockhorn import paths

try:
    DATA_FOLDER = paths.data_folder()
    SECRET_KEY = env.text("LOCKHORN_SECRET_KEY") or paths.secret_key(DATA_FOLDER)
except OSError as error:
    raise ImproperlyConfigured(f"The data folder (LOCKHORN_DATA) is not usable: {error}") from error

FIXTURES_FOLDER = paths.ASSETS / "fixtures"
ENCODER = env.text("LOCKHORN_ENCODER") or None

DEBUG = False
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.text("LOCKHORN_HOSTS").replace(",", " ").split(),
]

SITE_URL = ""
if _url := env.address("LOCKHORN_URL", "https", "http"):
    if _url.path.strip("/"):
        raise ImproperlyConfigured("LOCKHORN_URL can have no path. Give Lockhorn a host name.")
    SITE_URL = f"{_url.scheme}://{_url.netloc.lower()}"
    ALLOWED_HOSTS.append(split_domain_port(_url.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
# Lockhorn speaks only plain HTTP, so an https address means that a proxy stands before it.
_TLS = SITE_URL.startswith("https:")
PROXIES = env.number("LOCKHORN_PROXIES", int(_TLS), least=0)
if _TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = SITE_URL.removeprefix("https://")
    # Browsers' preload lists ask for a year, so nobody can put the domain on one unasked.
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "annotation",
    "axes",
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
    "annotation.web.middleware.probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotation.web.middleware.logged",
    "annotation.web.middleware.confidential",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotation.web.middleware.local_time",
    "axes.middleware.AxesMiddleware",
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
                "annotation.web.site.provider",
            ],
        },
    }
]


def _database() -> dict[str, Any]:
    url = env.text("DATABASE_URL")
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql:// or sqlite://.")
    database: dict[str, Any] = (
        environ.Env.db_url_config(url)
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "lockhorn.sqlite3"}
    )
    if database["ENGINE"].endswith("sqlite3"):
        database["ENGINE"] = "lockhorn.sqlite3"
        database["CONN_MAX_AGE"] = None
        database["OPTIONS"] = {
            "timeout": 20,
            # FULL, since a label must survive a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    else:
        database["CONN_HEALTH_CHECKS"] = True
        database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 10, "timeout": 10}
        # Only the statements of annotation.models.prepared reach the server in a form to keep.
        database["OPTIONS"]["prepare_threshold"] = 1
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

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "annotation.web.sessions.Backend",
    # Sessions from release 0.1.0 name this one.
    "django.contrib.auth.backends.ModelBackend",
]
SESSION_ENGINE = "annotation.web.sessions"
AXES_HANDLER = "annotation.web.throttling.Handler"
AXES_CLIENT_IP_CALLABLE = "annotation.web.throttling.address_of"
AXES_LOCKOUT_CALLABLE = "annotation.web.throttling.locked_out"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = AXES_ENABLE_ADMIN = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
# Axes stores the form of a failed attempt, but for these fields.
AXES_SENSITIVE_PARAMETERS = ["username", "old", "again", "next", "csrfmiddlewaretoken"]

OIDC: dict[str, str] = {}
if _issuer := env.address("LOCKHORN_OIDC_ISSUER", "https", "http"):
    env.require_extra("LOCKHORN_OIDC_ISSUER", "oidc", "authlib", "requests")
    if _issuer.scheme == "http" and _issuer.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("LOCKHORN_OIDC_ISSUER must use https, unless on this machine.")
    OIDC = {
        "issuer": _issuer.geturl().rstrip("/"),
        "client_id": env.required("LOCKHORN_OIDC_CLIENT_ID"),
        "client_secret": env.required("LOCKHORN_OIDC_CLIENT_SECRET"),
        "name": env.text("LOCKHORN_OIDC_NAME", "single sign-on"),
    }

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

STORAGE_PLACE: str | Path = env.text("LOCKHORN_STORAGE")
if "://" in str(STORAGE_PLACE) and (_bucket := env.address("LOCKHORN_STORAGE", "s3")):
    env.require_extra("LOCKHORN_STORAGE", "s3", "boto3", "storages")
    STORAGES = {
        "default": {
            "BACKEND": "lockhorn.s3.Storage",
            "OPTIONS": {"bucket_name": _bucket.netloc, "location": _bucket.path.strip("/")},
        },
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
else:
    MEDIA_ROOT = STORAGE_PLACE = Path(STORAGE_PLACE or DATA_FOLDER / "files").expanduser().resolve()
    if DATA_FOLDER.is_relative_to(MEDIA_ROOT):
        raise ImproperlyConfigured("LOCKHORN_STORAGE must not be, or hold, the data folder.")
    # A shared folder may be open to others. Its group is for hosts that run as different users.
    FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o660, 0o770

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotation.api.conventions.BearerToken"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.api.conventions.AnyAccept",
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "annotation.api.openapi.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{env.number('LOCKHORN_API_RATE', 1200, least=1)}/minute"},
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

JOB_TIMEOUT = env.number("LOCKHORN_JOB_TIMEOUT", 60, least=3)
BROKER_FOLDER = DATA_FOLDER / "broker"
_broker = env.address("CELERY_BROKER_URL", "redis", "rediss")
BROKER_URL = _broker.geturl() if _broker else ""

_JSON_LOGS = env.choice("LOCKHORN_LOG_FORMAT", ["text", "json"]) == "json"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": "lockhorn.logs.Formatter",
            "as_json": _JSON_LOGS,
            "error_text": env.choice("LOCKHORN_LOG_ERROR_TEXT", ["no", "yes"]) == "yes",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A terminal is spared the line for each request.
        "annotation": {"level": "INFO" if _JSON_LOGS else "WARNING"},
        "axes": {"level": "ERROR"},
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
    },
}
