"""Servers that tests start on this machine, each on a free port."""

import contextlib
import os
import shutil
import socket
import subprocess
from unittest import mock

import pytest

from tests.deployment import wait_for


@contextlib.contextmanager
def s3(bucket):
    """moto's S3 server. Yields an environment that leads only to it, and the bucket."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "invented",
        "AWS_SECRET_ACCESS_KEY": "invented",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    try:
        with mock.patch.dict(os.environ, environment):
            yield environment, boto3.Session().resource("s3").create_bucket(Bucket=bucket)
    finally:
        server.stop()


@contextlib.contextmanager
def redis(folder, *arguments):
    """Yields the server's address."""
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    port = free_port()
    place = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder]
    with subprocess.Popen(
        ["redis-server", *arguments, *place], stdout=subprocess.DEVNULL
    ) as server:
        try:
            wait_for(lambda: is_listening(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
