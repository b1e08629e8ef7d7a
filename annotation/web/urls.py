"""Gathers the routes that the modules of this package list.

`urlpatterns` are served under a study's address, and `site_urlpatterns` at the root.
"""

import importlib
import pkgutil

from django.urls import URLPattern, URLResolver, include, path

from annotation import web


def _gather(name: str) -> list[URLPattern | URLResolver]:
    found = pkgutil.walk_packages(web.__path__, f"{web.__name__}.")
    modules = [importlib.import_module(module.name) for module in found if module.name != __name__]
    return [route for module in modules for route in getattr(module, name, ())]


urlpatterns = [
    *_gather("site_urlpatterns"),
    path("studies/<slug:slug>/", include(_gather("urlpatterns"))),
]
