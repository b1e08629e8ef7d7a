"""Time worked."""

from django.db import models

from annotation.models.people import Member, User


class WorkSpan(models.Model):
    """A stretch of one person's activity, within one of their days. A person's never overlap."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="work_spans")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    start = models.DateTimeField()
    end = models.DateTimeField()
    # The person's own date, and their pay, as they were at the time.
    day = models.DateField()
    day_ends_at = models.DateTimeField()
    hourly_rate = models.DecimalField(max_digits=12, decimal_places=2)
    currency = models.CharField(max_length=3)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(end__gte=models.F("start")), name="span_runs_on"
            )
        ]
        indexes = [models.Index(fields=["user", "-day_ends_at", "-end"], name="spans_by_person")]

    def __str__(self) -> str:
        return f"Span {self.pk}"
