import shutil

import pytest

from tests.store.postgres import unavailable

WATCH = "addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective))"


def is_an_error(message):
    """The browser also logs each status above 399, which the sign-in form and a refusal have by design."""
    return message.type == "error" and "the server responded with" not in message.text


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("Chromium is not installed: apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture
def visitor(browser):
    """Open a page with cookies of its own. A policy violation, or any other trouble, fails the test."""
    trouble, contexts = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.add_init_script(WATCH)
        page.on("console", lambda said: is_an_error(said) and trouble.append(said.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda request: "injected" in request.url.partition("?")[0] and trouble.append(request)
        )
        return page

    open_page.trouble = trouble
    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
