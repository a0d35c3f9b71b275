"""The manual's pictures, from a real installation with invented customers: `make screenshots`."""

import io
import os
import tempfile
from pathlib import Path

import django
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.servers import program, wait_for

FOLDER = Path(__file__).parents[1] / "docs/fr/images"
REQUESTS = {
    "marie@example.org": "Bonjour, ma chaîne 9 vitesses est rouillée. Combien pour la changer ?",
    "yanis@example.org": "Je voudrais un porte-bagages",
    "lea@example.org": "Ma selle est cassée",
}


def keep(page, name, start="body"):
    page.locator(start).first.evaluate("element => element.scrollIntoView()")
    picture = Image.open(io.BytesIO(page.screenshot()))
    picture.quantize(64).save(FOLDER / f"{name}.png", optimize=True)


def visit(page, site):
    desk = f"{site.url}/atelier/"
    page.goto(site.owner_link())
    page.fill("[name=name]", "Camille")
    page.fill("[name=email]", "camille@example.org")
    page.fill("[name=password]", "trois petits rayons")
    page.check("[name=demo]")
    page.click(".primary")
    customer, *_others = [site.submit(text, email) for email, text in REQUESTS.items()]
    wait_for(lambda: page.goto(desk) and page.title().startswith("(3)"))
    keep(page, "file")
    page.goto(f"{desk}demandes/2/")
    keep(page, "refus", "h1")
    page.goto(f"{desk}demandes/1/")
    keep(page, "brouillon", "h1")
    page.click("text=Valider et envoyer")
    page.goto(site.url + customer)
    keep(page, "devis")
    for name, path in {"tableau": "tableau/", "reglages": "reglages/"}.items():
        page.goto(desk + path)
        keep(page, name)
    page.goto(f"{desk}reglages/prix/")
    page.fill("[name=hourly_rate]", "55")
    page.click(".primary")
    keep(page, "avant")


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.support.installation import Installation

    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder)).serving() as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        screen = {"width": 375, "height": 760}
        visit(browser.new_page(locale="fr-FR", viewport=screen, device_scale_factor=1.5), site)


if __name__ == "__main__":
    main()
