"""The manual's pictures, from a real installation with invented customers: `make screenshots`."""

import io
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import django
from PIL import Image
from playwright.sync_api import Page, ViewportSize, sync_playwright

from tests.support.servers import program, wait_for

if TYPE_CHECKING:  # it needs Django set up
    from tests.support.installation import Site

FOLDER = Path(__file__).parents[1] / "docs/fr/images"
REQUESTS = {
    "marie@example.org": "Bonjour, ma chaîne 9 vitesses est rouillée. Combien pour la changer ?",
    "yanis@example.org": "Je voudrais un porte-bagages",
    "lea@example.org": "Ma selle est cassée",
}


def save_screenshot(page: Page, name: str, start: str = "body") -> None:
    page.locator(start).first.evaluate("element => element.scrollIntoView()")
    picture = Image.open(io.BytesIO(page.screenshot()))
    picture.quantize(64).save(FOLDER / f"{name}.png", optimize=True)


def take_screenshots(page: Page, site: "Site") -> None:
    desk = f"{site.url}/atelier/"
    page.goto(site.owner_link())
    page.fill("[name=name]", "Camille")
    page.fill("[name=email]", "camille@example.org")
    page.fill("[name=password]", "trois petits rayons")
    page.check("[name=demo]")
    page.click(".primary")
    customer, *_others = [site.submit(text, email) for email, text in REQUESTS.items()]
    wait_for(lambda: page.goto(desk) and page.title().startswith("(3)"))
    save_screenshot(page, "file")
    page.goto(f"{desk}demandes/2/")
    save_screenshot(page, "refus", "h1")
    page.goto(f"{desk}demandes/1/")
    save_screenshot(page, "brouillon", "h1")
    page.click("text=Valider et envoyer")
    page.goto(site.url + customer)
    save_screenshot(page, "devis")
    for name, path in {"tableau": "tableau/", "reglages": "reglages/"}.items():
        page.goto(desk + path)
        save_screenshot(page, name)
    page.goto(f"{desk}reglages/prix/")
    page.fill("[name=hourly_rate]", "55")
    page.click(".primary")
    save_screenshot(page, "avant")


def main() -> None:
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
        screen: ViewportSize = {"width": 375, "height": 760}
        take_screenshots(
            browser.new_page(locale="fr-FR", viewport=screen, device_scale_factor=1.5), site
        )


if __name__ == "__main__":
    main()
