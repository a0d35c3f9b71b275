"""What people do in a browser."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def sign_up(page, site):
    """As the owner, with the demo workshop."""
    page.goto(site.owner_link())
    page.get_by_label("Votre nom").fill("Camille")
    page.get_by_label("Adresse e-mail").fill("camille@example.org")
    page.get_by_label("Mot de passe").fill("trois petits rayons")
    page.get_by_label("démonstration").check()
    page.get_by_role("button", name="Créer mon compte").click()
    expect(page.get_by_text("Rien ne vous attend")).to_be_visible()
    return page


def send_request(page, site, message, email="zoe@example.org"):
    page.goto(site.url)
    page.get_by_label("Que faut-il réparer").fill(message)
    page.get_by_label("Adresse e-mail").fill(email)
    page.get_by_role("button", name="Envoyer ma demande").click()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def barriers(page):
    """axe's serious and critical findings, and anything wider than the phone."""
    page.wait_for_load_state()
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true })")
    page.evaluate(AXE_SCRIPT)
    found = [
        f"{page.url}: {violation['id']}: {violation['nodes'][0]['html'][:150]}"
        for violation in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    fits = page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = false })")
    return found if fits else [*found, f"{page.url}: too wide"]
