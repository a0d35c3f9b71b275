import pytest
from playwright.sync_api import expect

from tests.support.visits import press, sign_up

# A page, the choice that shows a field, a mistake in it, and the choice that hides it again.
MISTAKES = [
    ("reglages/envoi/", None, "max_turns", "", None),
    ("reglages/courrier/", None, "imap_host", "imap://mail.example.org", "google"),
    ("reglages/courrier/", None, "imap_port", "", "google"),
    ("reglages/modele/", "other", "input_price", "gratuit", "none"),
    ("catalogue/fournisseurs/pei/source/", "http", "families", "CHAINES", "file"),
]


@pytest.fixture
def site(installation):
    with installation.serving("--only-site") as site:
        yield site


@pytest.mark.interface
def test_a_mistake_in_a_folded_or_hidden_field_is_shown(site, phone):
    page = sign_up(phone(), site)
    fold = "open => document.querySelectorAll('details').forEach((each) => { each.open = open })"
    for path, showing, name, mistake, hiding in MISTAKES:
        page.goto(f"{site.url}/atelier/{path}")
        if showing:
            page.check(f"[value={showing}]")
        page.evaluate(fold, True)
        page.fill(f"[name={name}]", mistake)
        page.evaluate(fold, False)
        if hiding:
            page.check(f"[value={hiding}]")
        field = page.locator(f"[name={name}]")
        expect(field).to_be_hidden()
        press(page, "Enregistrer")
        expect(field).to_be_visible()
        expect(field).to_be_focused()
    page.close()


@pytest.mark.interface
def test_sendings_at_the_same_moment_and_a_reload_show_one_token(site, phone):
    page = sign_up(phone(), site)
    page.goto(f"{site.url}/atelier/reglages/programmes/")
    page.fill("[name=name]", "Site")
    page.check("[value=orders]")
    together = """field => Promise.all([1, 2, 3].map(async () =>
        (await fetch("", {method: "POST", body: new FormData(field.form)})).text()))"""
    answers = page.locator("[name=name]").evaluate(together)
    page.locator("button.primary").click()
    expect(page.locator(".secret")).to_be_visible()
    page.reload()
    secret = page.locator(".secret").inner_text()
    assert all(secret in answer for answer in answers)
    expect(page.locator("[name=revoke]")).to_have_count(1)
    page.close()
