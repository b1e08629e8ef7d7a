"""The site's status, for its administrators."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.domain import status
from annotation.models import User
from annotation.web.site import signed_in


@signed_in
def site_status(request: HttpRequest, user: User) -> HttpResponse:
    return render(request, "site/status.html", {"status": status.of_site(user)})


site_urlpatterns = [path("status/", site_status, name="site-status")]
