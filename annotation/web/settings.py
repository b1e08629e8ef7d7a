"""The checklist, and the study's settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import checklist, configuring
from annotation.models import Member, Role, Study
from annotation.web.pages import GET_POST, go_to, show, study_view
from annotation.web.refusals import shown_on

_GROUPS = {
    "Study": {"name": "Commands find the study by this name. Its address stays the same."},
    "Labelling": {
        "labels_per_pair": "A change reaches the pairs that are not yet settled or decided. "
        "Lowering it settles those that then have enough labels, and raising it again does not "
        "reopen them.",
        "lease_minutes": "After this long without an answer, the pair may go to someone else.",
        "experts_decide_own": "Useful when the only expert is also an annotator.",
    },
    "The queue": {
        "strategy": "Which pairs come first. A change refits the learner and reorders the queue.",
        "random_percent": "Validation and test papers, served whole and in random order. "
        "They give kappa and model scores that the strategy has not skewed.",
        "refit_every": "The fast learner refits after this many new labels and decisions.",
    },
    "Training and checks": {
        "training_required": "Needs gold pairs. It can be waived for one person.",
        "first_round_size": "Gold pairs, half of them C, with feedback after each.",
        "second_round_size": "Other gold pairs, with no feedback until the end.",
        "pass_percent_c": "The share of the contradictions that a person must find.",
        "pass_percent_n": "So that answering C to everything fails.",
        "check_percent": "Gold pairs that look like any other work. 0 turns them off.",
    },
    "Hours and pay": {
        "daily_minutes": "No work is served after this much active time in a person's own day.",
        "hourly_rate": "For work from now on. A member can be given a rate of their own.",
        "currency": "A code of three letters, such as EUR. Rates are not converted.",
    },
}


class GroupForm(forms.Form):
    """One group of settings. It knows the values that it showed, and so what was changed on it."""

    def __init__(self, title: str, study: Study, sent: Any) -> None:
        self.title = title
        super().__init__(sent, initial=forms.model_to_dict(study))
        for name, explanation in _GROUPS[title].items():
            setting = configuring.SETTINGS[name]
            field = setting.formfield(help_text=explanation, show_hidden_initial=True)
            assert field
            for limit in setting.validators:
                if isinstance(limit, MinValueValidator | MaxValueValidator):
                    bound = "min" if isinstance(limit, MinValueValidator) else "max"
                    field.widget.attrs[bound] = limit.limit_value
            self.fields[name] = field


@study_view(Role.ADMIN)
def steps(request: HttpRequest, admin: Member) -> HttpResponse:
    listed = checklist.steps(admin)
    return show(
        request, admin, "settings/checklist.html", steps=listed, next=checklist.next_step(listed)
    )


@study_view(Role.ADMIN, methods=GET_POST)
def settings(request: HttpRequest, admin: Member) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    groups = [GroupForm(title, admin.study, sent) for title in _GROUPS]
    if all(group.is_valid() for group in groups):
        # Only what this admin changed, so that a page left open undoes nobody else's change.
        values = {name: group.cleaned_data[name] for group in groups for name in group.changed_data}
        with shown_on(groups[0]):
            changed = configuring.change_settings(admin, values)
            names = ", ".join(str(configuring.SETTINGS[name].verbose_name) for name in changed)
            messages.success(request, f"Saved: {names}." if changed else "No setting was changed.")
            return go_to(request, admin, "settings")
    off_quota = configuring.off_quota(admin.study).count()
    return show(request, admin, "settings/settings.html", groups=groups, off_quota=off_quota)


urlpatterns = [
    path("checklist/", steps, name="checklist"),
    path("settings/", settings, name="settings"),
]
