"""The study at a glance."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotation.domain import jobs, pace, progress, stuck, timesheets
from annotation.domain.gold_agreement import GoldAnswers
from annotation.domain.reliability import Ballots, Slice
from annotation.models import Member, Role, Study
from annotation.web.charts import Chart, Series, bar_chart, line_chart
from annotation.web.pages import show, study_view


@study_view(Role.ADMIN, Role.EXPERT)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    study, ballots = member.study, Ballots(member)
    total = progress.measure(study).total
    causes, unattended = stuck.count_by_cause(study), jobs.unattended_queues()
    return show(
        request,
        member,
        "dashboard/overview.html",
        figures=ballots.figures(Slice()),
        random=ballots.figures(Slice(random_only=True)),
        gold=GoldAnswers(member, Slice()).overall(),
        total=total,
        finished=total.settled + total.excluded,
        pace=pace.measure(study, needed=total.needed),
        cost=timesheets.cost_so_far(study) if member.is_admin else None,
        stuck=[(cause, stuck.CAUSES[cause], count) for cause, count in causes.items()],
        stuck_count=sum(causes.values()),
        staff=stuck.staff(study),
        unattended=unattended,
        attended=len(jobs.QUEUES) - len(unattended),
        charts=[_states(total), _days(study)],
    )


def _states(total: progress.Counts) -> Chart:
    counts = {
        "Open": total.open,
        "Waiting for an expert": total.conflict,
        "Settled as C": total.c,
        "Settled as N": total.n,
        "Undecidable": total.excluded,
    }
    series = Series("Pairs", list(counts), list(counts.values()))
    return bar_chart("Pairs by state", [series], x_label="State", y_label="Pairs")


def _days(study: Study) -> Chart:
    counts = pace.by_day(study)
    series = Series("Labels", list(counts), list(counts.values()))
    return line_chart(
        "Labels per day", [series], x_label="Day", y_label="Labels", y_format=",.0f", y_range=[0]
    )


urlpatterns = [path("dashboard/", overview, name="dashboard")]
