"""Every route that Lockhorn serves."""

from django.urls import get_resolver


def routes(patterns=None, prefix=""):
    """Map each route's name to its address, such as `studies/<slug:slug>/label/`."""
    found = {}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        address = prefix + str(entry.pattern)
        if hasattr(entry, "url_patterns"):
            namespace = f"{entry.namespace}:" if entry.namespace else ""
            inner = routes(entry.url_patterns, address)
            found |= {namespace + name: each for name, each in inner.items()}
        else:
            found[entry.name] = address
    return found
