from playwright.sync_api import expect

from annotation.domain import accounts, invitations
from annotation.models import Role, User
from tests.browser.chromium import serious_faults
from tests.identity_provider import identity_provider


def test_joining_through_the_provider_passes_the_security_policy(
    cast, live_server, open_site, settings
):
    page = open_site(live_server.url)
    with identity_provider() as provider:
        settings.OIDC = provider.setting
        page.goto(f"/join/{invitations.invite(cast.admin, [Role.EXPERT])}/")
        page.get_by_role("button", name="Join with Example University").click()
        page.locator("input[name=sub]").fill("zoe@example.org")
        page.get_by_role("button", name="Authorize").click()

        expect(page.get_by_role("link", name="zoe")).to_be_visible()

    accounts.make_site_admin(User.objects.get(username="zoe"))
    page.goto("/status/")
    assert serious_faults(page) == []
