"""A real Chromium, and a visitor who uses the page as a person would."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from bench.web_page import CHROMIUM, launch


class Visitor:
    """`page` may be the widget's frame."""

    def __init__(self, page):
        self.page = page
        self.field = page.get_by_label("Your message")
        self.replies = page.locator("#log .guide .bubble")
        self.said = page.locator(".visitor .bubble")
        self.status = page.get_by_role("status")
        self.card = page.get_by_role("article").last

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def type(self, text):
        self.field.fill(text)
        self.field.press("Enter")

    def say(self, text):
        return self.answer_to(lambda: self.type(text))

    def tap(self, name):
        return self.answer_to(self.button(name).click)

    def inspect(self):
        self.button("Inspector").click()
        self.page.get_by_label("Line noise").wait_for()

    def write(self, n_best):
        if not self.button("Send the list").is_visible():
            self.page.get_by_text("Write your own N-best list").click()
        self.page.get_by_label("One hypothesis to a line").fill(n_best)
        self.button("Send the list").click()

    def answer_to(self, action):
        self.replies.first.wait_for()
        before = self.replies.count()
        action()
        return self.replies.nth(before).inner_text()

    @property
    def session(self):
        return self.page.evaluate("JSON.parse(sessionStorage['buds.call']).session")

    def transcript(self, server):
        return server.http.get(f"/v1/sessions/{self.session}", headers=server.admin).json()


@pytest.fixture
def check_access():
    """Fails on an axe finding in either colour scheme, or on anything wider than the page."""

    def check(page):
        for colours in ("dark", "light"):
            page.emulate_media(color_scheme=colours)
            only = {"runOnly": ["color-contrast"]} if colours == "dark" else {}
            results = Axe().run(page, options={"resultTypes": ["violations"], **only})
            assert not results.violations_count, results.generate_report()
        boxes = page.locator("html, .scroller, .inspector")
        assert not boxes.evaluate_all("boxes => boxes.some(box => box.scrollWidth > box.clientWidth)")

    return check


@pytest.fixture
def configure(server):
    """Changes the shared server's settings until the test ends."""
    path, original = "/v1/admin/settings", {}

    def change(**settings):
        current = server.http.get(path, headers=server.admin).json()
        original.update({name: current[name] for name in settings})
        server.http.patch(path, json=settings, headers=server.admin).raise_for_status()

    yield change
    server.http.patch(path, json=original, headers=server.admin).raise_for_status()


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH (on Debian: apt-get install chromium-headless-shell)")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails on any uncaught error, breach of the page's policy, or other host."""
    contexts, faults = [], []

    def open_page(server, path="/", before=None, width=1440, **options):
        options = {"viewport": {"width": width, "height": 900}, "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        if before:
            before(page)
        page.goto(server.url + path)
        return Visitor(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
