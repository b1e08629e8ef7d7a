"""How forms are drawn and answers are read."""

from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from annotation.domain.answers import Answer


class Renderer(TemplatesSetting):
    form_template_name = "partials/form.html"


def answer_from(request: HttpRequest) -> Answer:
    """What `partials/answer.html` posts. The domain checks it."""
    return Answer(*(request.POST.get(name, "") for name in ("value", "severity", "reason")))
