"""Requests to OpenReview's API: the token, rate limits, retries and refusals."""

import http.client
import json
import re
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from corpus.errors import InputError
from corpus.values import text

_V2, _V1 = "https://api2.openreview.net", "https://api.openreview.net"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_ATTEMPTS = 6
_TIMEOUT_SECONDS = 120
# A rate limit resets within the hour.
_LONGEST_WAIT_SECONDS = 3700


class FetchError(InputError):
    """OpenReview refused, or could not be reached."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send the token on to wherever a redirect points."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Client:
    """`server` replaces both of OpenReview's hosts. `report` hears of progress and waits."""

    def __init__(
        self,
        *,
        token: str = "",
        server: str | None = None,
        report: Callable[[str], None] = lambda message: None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.v2, self.v1 = (_V2, _V1) if server is None else (_checked(server),) * 2
        self.report = report
        self._sleep = sleep
        self._headers = {"Accept": "application/json", "User-Agent": "lockhorn"}
        if token := token.strip().removeprefix("Bearer "):
            if not re.fullmatch(r"[!-~]+", token):
                raise FetchError("the token must be one word, as OpenReview issued it")
            self._headers["Authorization"] = f"Bearer {token}"
        is_local = urllib.parse.urlsplit(self.v2).hostname in _LOOPBACK
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirects)

    def get(self, server: str, kind: str, **query: str | int) -> list[dict[str, Any]]:
        """One page of `notes` or `groups`. What does not exist is an empty page."""
        address = f"{server}/{kind}?{urllib.parse.urlencode(query)}"
        for attempt in range(1, _ATTEMPTS + 1):
            status, reply, retry_after = self._request(address)
            listed = reply.get(kind)
            if status == 200 and isinstance(listed, list):
                if all(isinstance(item, dict) and text(item.get("id")) for item in listed):
                    return listed
                raise FetchError(f"{server} did not answer as OpenReview's API does")
            if status == 404:
                return []
            problem = self._problem(status, reply)
            wait = _asked_wait(reply, retry_after) or 2**attempt
            is_passing = status in (0, 200, 429) or status >= 500
            if not is_passing or attempt == _ATTEMPTS or wait > _LONGEST_WAIT_SECONDS:
                break
            self.report(f"{problem}; trying again in {wait:.0f} s")
            self._sleep(wait)
        raise FetchError(problem)

    def _request(self, address: str) -> tuple[int, dict[str, Any], str]:
        """The status, or 0 if there was no reply, the reply, and its Retry-After header."""
        request = urllib.request.Request(address, headers=self._headers)
        try:
            try:
                response = self._opener.open(request, timeout=_TIMEOUT_SECONDS)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                body = response.read()
        except (OSError, http.client.HTTPException) as error:
            return 0, {"message": str(getattr(error, "reason", error))}, ""
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        retry_after = response.headers.get("Retry-After", "")
        return response.status, reply if isinstance(reply, dict) else {}, retry_after

    def _problem(self, status: int, reply: dict[str, Any]) -> str:
        name = text(reply.get("name"))
        said = (
            re.sub(r"[\x00-\x1f\x7f]+", " ", text(reply.get("message")))[:200] or "no reason given"
        )
        if status == 0:
            return f"OpenReview could not be reached ({said})"
        if status == 200:
            return "the reply was not what OpenReview's API sends"
        if status == 429:
            return "OpenReview's rate limit was reached"
        if status == 401 or "Token" in name:
            return "OpenReview did not accept the token, which by default lasts an hour"
        if status == 403 and "Authorization" not in self._headers:
            return "OpenReview refuses this without a token; set OPENREVIEW_TOKEN"
        if status == 403:
            return f"OpenReview does not let this account read it ({said})"
        return f"OpenReview answered with status {status} ({said})"


def _checked(server: str) -> str:
    match = re.fullmatch(r"(https?)://([\w.-]+|\[::1\])(?::\d{1,5})?(?:/[!-~]*)?", server, re.ASCII)
    if not match or (match[1] == "http" and match[2].strip("[]") not in _LOOPBACK):
        raise FetchError("the server's address must start with https://, unless it is this machine")
    return server.rstrip("/")


def _asked_wait(reply: dict[str, Any], retry_after: str) -> float | None:
    details = reply.get("details")
    reset = text(details.get("resetTime")) if isinstance(details, dict) else ""
    try:
        moment = datetime.fromisoformat(reset)
    except ValueError:
        return float(retry_after) if retry_after.isdecimal() else None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    seconds = (moment - datetime.now(UTC)).total_seconds()
    return seconds + 1 if seconds > 0 else None
