"""The guidelines that annotators work by."""

import re

from annotation.models import Guidelines, Study
from annotation.models.pairs import ASPECT_NAMES


def current(study: Study) -> Guidelines:
    return study.guidelines.latest("version")


def for_aspect(text: str, aspect: str) -> str:
    """The guidelines with one aspect's section first, and the other aspects' left out."""
    aspects = {f"## {name}".lower(): key for key, name in ASPECT_NAMES.items()}
    own, general = [], []
    for section in re.split(r"^(?=## )", text, flags=re.MULTILINE):
        about = aspects.get(section.partition("\n")[0].strip().lower())
        if about == aspect:
            own.append(section)
        elif about is None:
            general.append(section)
    return "\n".join(own + general)
