"""Limits on guessing passwords. django-axes counts the failures, in the database."""

import ipaddress
from typing import Any

from axes.attempts import get_cool_off_threshold
from axes.handlers.database import AxesDatabaseHandler
from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse

from annotation.web import errors

# An account from everywhere, or an address on every account, gets this many times the limit.
# With one limit for all, a stranger's few guesses would shut out an annotator, or a whole office.
_WIDER = 10


class Handler(AxesDatabaseHandler):
    def get_failures(self, request: Any, credentials: dict[str, Any] | None = None) -> int:
        account = Q(username=get_client_username(request, credentials))
        address = Q(ip_address=request.axes_ip_address)
        recent = AccessAttempt.objects.filter(attempt_time__gte=get_cool_off_threshold(request))
        groups = {"both": account & address, "account": account, "address": address}
        sums = recent.aggregate(
            **{name: Sum("failures_since_start", filter=q, default=0) for name, q in groups.items()}
        )
        return int(max(sums["both"], sums["account"] // _WIDER, sums["address"] // _WIDER))


def address_of(request: HttpRequest) -> str | None:
    """The client's address. Of X-Forwarded-For, only what the site's own proxies added counts."""
    forwarded = request.headers.get("X-Forwarded-For", "")
    hops = [*forwarded.split(","), request.META.get("REMOTE_ADDR", "")]
    for hop in (hops[-1 - settings.PROXIES :][0], hops[-1]):
        try:
            address = ipaddress.ip_address(hop.strip())
        except ValueError:
            continue
        if isinstance(address, ipaddress.IPv4Address):
            return str(address)
        # One subscriber has a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
    return None


def locked_out(request: HttpRequest, response: HttpResponse, credentials: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = f"There have been too many wrong passwords. Try again in {seconds // 60} minutes."
    refusal = errors.problem(request, 429, message)
    refusal["Retry-After"] = seconds
    return refusal
