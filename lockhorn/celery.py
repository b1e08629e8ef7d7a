"""The Celery app. Its messages carry nothing: they only wake a worker to look at the jobs table."""

import os

from celery import Celery, signals
from django.conf import settings

from lockhorn import processes

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lockhorn.settings")

app = Celery("lockhorn", include=["annotation.tasks"])
app.set_default()
signals.worker_ready.connect(processes.give_way_to_pages)
app.conf.update(
    broker_connection_max_retries=None,
    task_ignore_result=True,
    # A label's request must not wait for a broker that is down. Workers find missed jobs later.
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)
if settings.BROKER_URL:
    app.conf.update(
        broker_url=settings.BROKER_URL,
        broker_transport_options={
            "max_retries": 0,
            "socket_connect_timeout": 1,
            "socket_timeout": 5,
        },
    )
else:
    _messages = settings.BROKER_FOLDER / "messages"
    _messages.mkdir(parents=True, exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="lockhorn.transport:Transport",
        broker_transport_options={
            "data_folder_in": str(_messages),
            "data_folder_out": str(_messages),
            "polling_interval": 0.1,
        },
    )
