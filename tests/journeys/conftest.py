import pytest
from playwright.sync_api import sync_playwright

from tests.support.servers import program


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def phone(browser):
    """Opens a page in its own profile. A script error or a policy violation fails the test."""
    errors = []

    def phone(**options):
        page = browser.new_page(locale="fr-FR", viewport={"width": 375, "height": 740}, **options)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        return page

    yield phone
    assert not errors
