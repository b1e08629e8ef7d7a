import threading
import time
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from django.utils import timezone

from annotation.domain import (
    access,
    accounts,
    adjudication,
    bars,
    first_run,
    hours,
    invitations,
    members,
    resets,
    studies,
)
from annotation.domain.errors import NotAllowedError, NotFoundError, RuleError
from annotation.domain.queue import leases
from annotation.models import Claim, Member, Role, User
from annotation.models.invitations import Invitation, PasswordReset, SetupLink
from tests.factories import (
    PASSWORD,
    add_papers,
    at_once,
    change,
    ingest,
    label_next,
    make_member,
    row,
)


def newcomer(name="nia"):
    return accounts.Newcomer(name, PASSWORD)


def expire(table):
    table.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def last_audit(study):
    return study.audit_entries.values_list("action", "detail").latest("id")


def test_only_the_latest_set_up_link_works_and_only_once(study, cast):
    earlier, token = first_run.new_link(), first_run.new_link()
    with pytest.raises(NotFoundError):
        first_run.set_up(earlier, newcomer())
    with pytest.raises(RuleError, match="too short"):
        first_run.set_up(token, accounts.Newcomer("nia", "x"))
    first_run.set_up(token, cast.ann.user)
    assert access.member_of(cast.ann.user, "trial").roles == ["annotator", "admin"]
    with pytest.raises(NotFoundError):
        first_run.set_up(token, newcomer())
    assert first_run.new_link() is None


def test_links_expire_and_their_tokens_are_not_stored(cast):
    for table, token, find in [
        (SetupLink, first_run.new_link(), first_run.check_link),
        (Invitation, invitations.invite(cast.admin, ["expert"]), invitations.find),
        (PasswordReset, resets.new_link(cast.admin, cast.ann.pk), resets.find),
    ]:
        assert token not in str(table.objects.values().get())
        find(token)
        expire(table)
        with pytest.raises(NotFoundError, match="expired"):
            find(token)


@pytest.mark.django_db(transaction=True)
def test_of_two_people_with_one_link_only_one_gets_in(cast):
    token = invitations.invite(cast.admin, ["annotator"])
    results = at_once(*(lambda n=n: invitations.accept(token, newcomer(n)) for n in ("x", "y")))
    assert {type(result) for result in results} == {Member, NotFoundError}
    assert User.objects.filter(username__in="xy").count() == 1


def test_an_invitation_dies_when_revoked_or_when_its_maker_is_dismissed(study, cast):
    other = make_member(study, "other", Role.ADMIN)
    revoked, orphaned = (invitations.invite(each, ["admin"]) for each in (cast.admin, other))
    invitations.revoke(other, invitations.find(revoked).pk)
    members.set_roles(cast.admin, other.pk, ["editor"])
    for token in (revoked, orphaned):
        with pytest.raises(NotFoundError):
            invitations.accept(token, other.user)


def test_imported_votes_pass_by_invitation_and_never_by_a_like_name(study, cast):
    ingest(study, row(label="c", annotator="vera"))
    voter = study.members.get(name="vera")
    namesake = invitations.accept(invitations.invite(cast.admin, ["annotator"]), newcomer("vera"))
    assert (namesake.name, namesake.labels.count()) == ("vera (2)", 0)
    token, spare = (invitations.invite(cast.admin, ["annotator"], voter_id=voter.pk) for _ in "12")
    with pytest.raises(RuleError, match="already in this study"):
        invitations.accept(token, cast.ann.user)
    assert invitations.accept(token, newcomer()).labels.get().value == "c"
    with pytest.raises(NotFoundError):
        invitations.accept(spare, newcomer("late"))


def test_the_last_admin_stays(study, cast):
    with pytest.raises(RuleError, match="last admin"):
        members.set_roles(cast.admin, cast.admin.pk, ["expert"])
    with pytest.raises(RuleError, match="last admin"):
        members.set_active(cast.admin, cast.admin.pk, active=False)
    members.set_roles(cast.admin, cast.eve.pk, ["admin", "expert"])
    assert last_audit(study) == ("changed roles", "eve: from expert to expert, admin")
    assert members.set_roles(cast.admin, cast.admin.pk, ["expert"]).roles == ["expert"]


@pytest.mark.django_db(transaction=True)
def test_two_admins_who_dismiss_each_other_at_once_leave_one(study, cast):
    other = make_member(study, "other", Role.ADMIN)
    at_once(
        lambda: members.set_roles(cast.admin, other.pk, ["editor"]),
        lambda: members.set_active(other, cast.admin.pk, active=False),
    )
    assert study.members.filter(is_admin=True, active=True).count() == 1


def test_a_study_admin_has_no_hold_on_a_site_administrator(cast):
    accounts.make_site_admin(cast.eve.user)
    with pytest.raises(NotAllowedError, match="site administrator"):
        resets.new_link(cast.admin, cast.eve.pk)
    with pytest.raises(RuleError, match="site administrator"):
        members.set_active(cast.admin, cast.eve.pk, active=False)
    with pytest.raises(NotAllowedError):
        members.set_site_admin(cast.admin, cast.ann.pk, site_admin=True)
    cast.eve.refresh_from_db()
    assert members.set_site_admin(cast.eve, cast.ann.pk, site_admin=True).user.is_superuser


def test_a_reset_opens_no_study_that_its_maker_does_not_run(cast):
    token = resets.new_link(cast.admin, cast.ann.pk)
    elsewhere = studies.create_study("Elsewhere")
    make_member(elsewhere, "ann", Role.EXPERT)
    with pytest.raises(NotFoundError):
        resets.use(token, "a new secret")
    with pytest.raises(NotAllowedError, match="do not run"):
        resets.new_link(cast.admin, cast.ann.pk)
    make_member(elsewhere, "admin", Role.ADMIN)
    token = resets.new_link(cast.admin, cast.ann.pk)
    assert resets.use(token, "a new secret").check_password("a new secret")
    with pytest.raises(NotFoundError):
        resets.use(token, "another secret")


def test_an_admin_reaches_no_member_of_another_study(cast):
    stranger = make_member(studies.create_study("Elsewhere"), "stranger", Role.ANNOTATOR)
    with pytest.raises(NotFoundError):
        members.set_active(cast.admin, stranger.pk, active=False)


def test_deactivation_keeps_the_work_and_frees_the_lease(study, cast):
    add_papers(study, pairs=2)
    label_next(cast.ann)
    held = leases.next_lease(cast.ann)
    members.set_active(cast.admin, cast.ann.pk, active=False)
    held.refresh_from_db()
    assert (held.state, cast.ann.labels.votes().count()) == ("released", 1)
    with pytest.raises(RuleError, match="deactivated"):
        invitations.accept(invitations.invite(cast.admin, ["annotator"]), cast.ann.user)
    members.set_active(cast.admin, cast.ann.pk, active=True)
    assert leases.next_lease(cast.ann).pair == held.pair


def test_a_rate_is_audited_and_never_rounded(study, cast):
    members.set_rate(cast.admin, cast.ann.pk, Decimal("12.5"))
    assert last_audit(study) == ("changed an hourly rate", "ann: from the study's rate to 12.50")
    with pytest.raises(RuleError, match="2 decimal places"):
        members.set_rate(cast.admin, cast.ann.pk, Decimal("12.505"))


def test_a_bar_frees_the_lease_and_the_claim_and_keeps_the_labels(study, cast):
    pair, _ = add_papers(study, pairs=2)
    label_next(cast.ann, "con")
    held = leases.next_lease(cast.ann)
    adjudication.claim(cast.eve, pair.pk)
    bars.step_back(cast.ann, held.token)
    bars.bar(cast.admin, cast.eve.pk, pair.paper_id)
    held.refresh_from_db()
    assert (held.state, Claim.objects.count(), pair.labels.votes().count()) == ("released", 0, 1)
    assert leases.next_lease(cast.ann) is None
    with pytest.raises(NotAllowedError):
        bars.unbar(cast.ann, cast.ann.pk, pair.paper_id)
    bars.unbar(cast.admin, cast.ann.pk, pair.paper_id)
    assert leases.next_lease(cast.ann).pair == held.pair


def test_a_bar_leaves_a_lease_on_another_paper(study, cast):
    add_papers(study, papers=2)
    held = leases.next_lease(cast.ann)
    bars.bar(cast.admin, cast.ann.pk, study.papers.exclude(pk=held.pair.paper_id).get().pk)
    held.refresh_from_db()
    assert held.state == "held"


@pytest.mark.django_db(transaction=True)
def test_appointing_someone_who_is_labelling_in_another_study_does_not_deadlock(study, cast):
    change(cast.admin.user, is_superuser=True)
    elsewhere = make_member(studies.create_study("Other"), "ann", Role.ANNOTATOR)
    locked = threading.Event()

    @transaction.atomic
    def label():
        access.lock(elsewhere)
        locked.set()
        time.sleep(1)
        hours.note_activity(elsewhere)

    def appoint():
        locked.wait()
        members.set_site_admin(cast.admin, cast.ann.pk, site_admin=True)

    assert at_once(label, appoint) == [None, None]
