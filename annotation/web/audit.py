"""The audit log."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path

from annotation.domain import audit_log
from annotation.domain.errors import NotFoundError
from annotation.models import AuditEntry, Member, Role
from annotation.web.pages import download, paginate, show, study_view

_COMMAND_LINE = "command-line"


class LogForm(forms.Form):
    def __init__(self, request: HttpRequest, member: Member) -> None:
        super().__init__(request.GET)
        self.member = member
        people = member.study.members.order_by("name").values_list("pk", "name")
        choices: dict[str, list[tuple[int | str, str]]] = {
            "person": [("", "Anyone"), *people, (_COMMAND_LINE, audit_log.COMMAND_LINE)],
            "action": [("", "Any"), *((action, action) for action in audit_log.actions(member))],
        }
        for name, options in choices.items():
            self.fields[name] = forms.ChoiceField(choices=options, required=False)

    def entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            raise NotFoundError("The log has no such person or action.")
        person = self.cleaned_data["person"]
        return audit_log.entries(
            self.member,
            person=int(person) if person.isdigit() else None,
            command_line=person == _COMMAND_LINE,
            action=self.cleaned_data["action"],
        )


@study_view(Role.ADMIN)
def log(request: HttpRequest, member: Member) -> HttpResponse:
    form = LogForm(request, member)
    page = paginate(request, form.entries(), size=50)
    lines = audit_log.lines(member, page)
    return show(request, member, "audit/log.html", form=form, page=page, lines=lines)


@study_view(Role.ADMIN)
def log_csv(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    rows = audit_log.as_csv(member, LogForm(request, member).entries())
    return download(rows, f"{member.study.slug}-audit.csv", "text/csv")


urlpatterns = [
    path("audit/", log, name="audit"),
    path("audit/log.csv", log_csv, name="audit-csv"),
]
