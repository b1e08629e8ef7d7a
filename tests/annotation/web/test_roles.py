"""Every route, with every role, an outsider and a visitor who is not signed in."""

import re
import uuid

import pytest
from django.test import Client

from annotation.domain import studies
from annotation.models import Role
from tests.factories import change, make_member
from tests.routes import routes

# Who may use each page of a study. A new route fails the first test until it is listed here.
ALLOWED = {
    "annotator": """
        label answer skip undo reach-step take-back-skips history revise step-back flag propose ask
        own-suggestions inbox inbox-next inbox-label inbox-questions inbox-question
        training training-start training-pair training-answer training-undo training-step
        training-feedback training-result training-step-back
    """,
    "expert": """
        conflicts decide decide-next decide-skip decide-undo questions question
        suggestions confirm-suggestion reject-suggestion review-tags
        gold-accept gold-label gold-answer gold-undo gold-step
        gold-reconcile gold-reconcile-next gold-reconcile-after
        doubts check-labels keep-doubted reopen-doubted
    """,
    "admin": """
        checklist settings audit audit-csv timesheets timesheets-csv reprice
        members member invite revoke-invitation member-roles member-rate deactivate reactivate
        appoint-site-admin dismiss-site-admin reset-link bar unbar
        quality quality-person pause resume waive-training require-training
        void void-undo void-finish
        editors editor limit-editor unbar-editor opt-in training-consent
        models refit cancel-job models-status train-model measure-model kept-models
        pin-model unpin-model roll-back-model
        data export-csv export-jsonl export-xlsx export-parquet export-papers-jsonl
        export-pairs-csv export-pairs-jsonl export-pairs-xlsx export-pairs-parquet
        export-votes-csv export-votes-jsonl export-votes-xlsx export-votes-parquet
        releases release-changes release download-release
        uploads tag-reviews upload start-import discard-upload
    """,
    "annotator expert": "hours hours-csv still-reading",
    "expert admin": """
        dashboard agreement dataset pairs pair pair-reopen step-back-paper
        gold gold-draw gold-cancel gold-pairs promote-to-gold gold-remove
        guidelines-edit guidelines-preview
    """,
    "editor admin": """
        reports download-reports retry-reports report next-report mark-finding revise-reviews
        delete-report step-back-report add-reviews upload-reviews report-upload
        discard-report-upload venues delete-venue
    """,
    "annotator expert editor admin": """
        study guidelines guidelines-history guidelines-version guidelines-seen
    """,
}
ROLES_OF = {name: set(roles.split()) for roles, names in ALLOWED.items() for name in names.split()}
PUBLIC = {"single-sign-on", "single-sign-on-done", "sign-in", "sign-out", "set-up", "join", "reset"}
SIGNED_IN = {"home", "account", "tokens", "new-study", "site-status"}
# The REST API has its own walk.
ROUTES = {name: address for name, address in routes().items() if not address.startswith("api/")}


def address_of(name):
    """The route in the study `trial`, with ids that name nothing."""
    values = {"int": "999999", "uuid": str(uuid.uuid4())}
    address = ROUTES[name].replace("<slug:slug>", "trial")
    return "/" + re.sub(r"<(\w+):\w+>", lambda part: values.get(part[1], "nothing"), address)


def statuses(client, name):
    return [client.generic(method, address_of(name)).status_code for method in ("GET", "POST")]


def test_every_route_is_listed():
    assert set(ROUTES) == set(ROLES_OF) | PUBLIC | SIGNED_IN


@pytest.mark.parametrize("role", Role.values)
def test_a_role_opens_its_own_routes_and_no_others(study, client_of, role):
    client = client_of(make_member(study, "someone", role))

    found = {name: statuses(client, name) for name in ROLES_OF}

    refused = {name for name, codes in found.items() if codes == [403, 403]}
    assert refused == {name for name, roles in ROLES_OF.items() if role not in roles}
    assert {client.put(address_of(name)).status_code for name in ROLES_OF} == {403, 405}


@pytest.mark.parametrize("who", ["of another study", "deactivated"])
def test_an_outsider_with_every_role_is_not_even_told_that_the_study_exists(study, client_of, who):
    member = make_member(
        study if who == "deactivated" else studies.create_study("Other"), "x", *Role
    )
    change(member, active=who != "deactivated")
    client = client_of(member)

    assert {name for name in ROLES_OF if statuses(client, name) != [404, 404]} == set()
    assert statuses(client, "new-study") == statuses(client, "site-status") == [403, 403]


def test_a_visitor_is_sent_to_sign_in(study):
    for name in {*ROLES_OF, *SIGNED_IN}:
        assert Client().get(address_of(name)).url.startswith("/sign-in/?next="), name


def test_every_post_needs_the_csrf_token(study):
    client = Client(enforce_csrf_checks=True)
    client.force_login(make_member(study, "someone", *Role).user)

    assert {name for name in ROUTES if client.post(address_of(name)).status_code != 403} == set()


def test_pages_are_never_cached_and_load_nothing_from_elsewhere(cast, client_of):
    headers = client_of(cast.ann).get(address_of("label")).headers

    assert "no-store" in headers["Cache-Control"]
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
