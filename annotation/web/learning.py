"""The study's models and the worker's runs."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import jobs
from annotation.domain.errors import NotFoundError, RuleError
from annotation.domain.learning import choosing, overview, recipes, schedule
from annotation.models import Member, Role, TrainedModel
from annotation.web import learning_results
from annotation.web.pages import GET_POST, POST, go_to, paginate, show, study_view
from annotation.web.refusals import shown_on

_PRESET_NAMES = {
    "classifier study": "Go on from the starter (suits a CPU)",
    "classifier full": "A larger NLI model (wants a GPU)",
    "classifier paper": "The paper's cross-encoder (wants a GPU)",
    "tagger study": "Go on from the starter (suits a CPU)",
    "tagger full": "MIMLLN on a larger encoder (wants a GPU)",
    "tagger paper": "The paper's MIMLLN",
    "tagger multitask": "The paper's multi-task baseline",
}


def _recipes() -> list[tuple[str, str]]:
    keys = [f"{kind} {preset}" for kind, presets in recipes.PRESETS.items() for preset in presets]
    return [(key, f"{key.split()[0].title()}: {_PRESET_NAMES.get(key, key)}") for key in keys]


class TrainForm(forms.Form):
    recipe = forms.ChoiceField(label="Model and preset", choices=_recipes)
    epochs = forms.IntegerField(
        min_value=1,
        max_value=recipes.MOST_EPOCHS,
        required=False,
        help_text="Leave it empty for the preset's own.",
    )
    base = forms.CharField(
        label="Another base model",
        required=False,
        help_text="A Hugging Face name, or a folder on the worker's machine.",
    )


class MeasureForm(forms.Form):
    what = forms.ChoiceField(label="Model", choices=recipes.MEASURABLE)
    name = forms.CharField(
        label="Name of the NLI or language model",
        required=False,
        help_text=(
            "A Hugging Face name or a folder. If the worker has LOCKHORN_LLM_ENDPOINT set, a "
            "language model is asked there, and the reviews' text is sent to it."
        ),
    )


@study_view(Role.ADMIN)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    context = _status(request, member) | learning_results.context(member)
    return show(request, member, "learning/page.html", **context)


@study_view(Role.ADMIN)
def status(request: HttpRequest, member: Member) -> HttpResponse:
    """The parts of the page that follow the worker. The results come only when they are new."""
    context = _status(request, member)
    if request.headers.get("X-Seen") != learning_results.stamp(member):
        context |= learning_results.context(member)
    return show(request, member, "learning/status.html", **context)


@study_view(Role.ADMIN, methods=GET_POST)
def train(request: HttpRequest, member: Member) -> HttpResponse:
    form = TrainForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        given = form.cleaned_data
        kind, preset = given["recipe"].split()
        with shown_on(form):
            recipes.train(member, kind, preset=preset, epochs=given["epochs"], base=given["base"])
            return go_to(request, member, "models")
    if not recipes.may_name_models(member):
        del form.fields["base"]
    return show(request, member, "learning/train.html", form=form)


@study_view(Role.ADMIN, methods=GET_POST)
def measure(request: HttpRequest, member: Member) -> HttpResponse:
    form = MeasureForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            recipes.measure(member, form.cleaned_data["what"], name=form.cleaned_data["name"])
            return go_to(request, member, "models")
    if not recipes.may_name_models(member):
        del form.fields["name"]
        offered = [c for c in recipes.MEASURABLE.items() if c[0] not in recipes.LANGUAGE_MODELS]
        form.fields["what"].widget.choices = offered
    return show(request, member, "learning/measure.html", form=form)


@study_view(Role.ADMIN)
def kept(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    standing = overview.standing(member, _kind(kind))
    models = choosing.usable(member.study, standing.kind)
    return show(request, member, "learning/kept.html", standing=standing, models=models)


@study_view(Role.ADMIN, methods=POST)
def refit(request: HttpRequest, member: Member) -> HttpResponse:
    schedule.refit_now(member)
    return go_to(request, member, "models")


@study_view(Role.ADMIN, methods=POST)
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    jobs.cancel(member, job_id)
    return go_to(request, member, "models")


@study_view(Role.ADMIN, methods=POST)
def pin(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    starter = request.POST.get("model") == "starter"
    choosing.pin(member, _kind(kind), None if starter else _model_id(request))
    messages.success(request, "Pinned. No new model takes over until you unpin it.")
    return go_to(request, member, "models")


@study_view(Role.ADMIN, methods=POST)
def roll_back(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    choosing.roll_back(member, _kind(kind), _model_id(request))
    messages.success(request, "Rolled back and pinned. No new model takes over until you unpin it.")
    return go_to(request, member, "models")


@study_view(Role.ADMIN, methods=POST)
def unpin(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    choosing.unpin(member, _kind(kind))
    return go_to(request, member, "models")


def _status(request: HttpRequest, member: Member) -> dict[str, Any]:
    return {
        "standings": [overview.standing(member, kind) for kind in TrainedModel.Kind],
        "second_opinions": overview.second_opinions(member),
        "next_training": schedule.next_training(member.study),
        "can_compare": schedule.can_compare_classifiers(member.study),
        "page": paginate(request, overview.runs(member), size=6),
        "unattended": jobs.unattended_queues(),
        "stamp": learning_results.stamp(member),
    }


def _kind(name: str) -> TrainedModel.Kind:
    if name not in TrainedModel.Kind.values:
        raise NotFoundError("There is no such kind of model.")
    return TrainedModel.Kind(name)


def _model_id(request: HttpRequest) -> int:
    try:
        return int(request.POST.get("model", ""))
    except ValueError:
        raise RuleError("Choose a model from the list.") from None


urlpatterns = [
    path("models/", models, name="models"),
    path("models/status/", status, name="models-status"),
    path("models/train/", train, name="train-model"),
    path("models/measure/", measure, name="measure-model"),
    path("models/refit/", refit, name="refit"),
    path("models/jobs/<int:job_id>/cancel/", cancel, name="cancel-job"),
    path("models/<slug:kind>/kept/", kept, name="kept-models"),
    path("models/<slug:kind>/pin/", pin, name="pin-model"),
    path("models/<slug:kind>/unpin/", unpin, name="unpin-model"),
    path("models/<slug:kind>/roll-back/", roll_back, name="roll-back-model"),
]
