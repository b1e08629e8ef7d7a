"""The record of who changed a label, role or setting, and who exported."""

from annotation.models import AuditEntry, Member, Pair, Study


def record(by: Member | Study, action: str, detail: str = "", *, pair: Pair | None = None) -> None:
    """Note an action. `by` is the study itself for one taken on the command line.

    `detail` must hold no review text, since admins who are barred from a paper read the log.
    """
    study, member = (by.study, by) if isinstance(by, Member) else (by, None)
    AuditEntry.objects.create(study=study, member=member, action=action, detail=detail, pair=pair)
