import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def check(page):
    """In both colour schemes, at the page's width."""
    for colours in ("light", "dark"):
        page.emulate_media(color_scheme=colours)
        only = {"runOnly": ["color-contrast"]} if colours == "dark" else {}
        results = Axe().run(page, options={"resultTypes": ["violations"], **only})
        assert not results.violations_count, results.generate_report()
    boxes = page.locator("html, .scroller, .inspector")
    assert not boxes.evaluate_all("boxes => boxes.some(box => box.scrollWidth > box.clientWidth)")


@pytest.mark.parametrize("width", [390, 1440])
def test_the_chat_has_no_axe_finding(visit, server, width):
    visitor = visit(server, width=width)
    visitor.say("tell me about Sakura House " + "x" * 100)
    visitor.say("goodbye")
    if width == 390:
        check(visitor.page)
        visitor.button("Inspector").click()
    visitor.page.get_by_text("Write your own N-best list").click()
    check(visitor.page)


def test_the_operators_page(visit, server):
    session = server.begin()
    server.say(session, "inform(food=klingon)")
    server.http.post(f"/v1/sessions/{session}/feedback", json={"success": False})
    operator = visit(server, "/operator/", width=390)
    page = operator.page
    for token in ("wrong", "admin-secret"):
        page.get_by_label("Admin token").fill(token)
        operator.button("Sign in").click()
        if token == "wrong":
            expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
    expect(page.locator("#calls li").first).to_contain_text("Did not")
    expect(page.locator(".chart").first.get_by_role("img")).to_have_count(7)
    check(page)
    page.locator("#lacking").get_by_role("button", name="lingon food").click()
    expect(page.get_by_role("dialog")).to_contain_text("canthelp(food=klingon)")
    page.keyboard.press("Escape")
    operator.button("Sign out").click()
    expect(page.get_by_label("Admin token")).to_be_visible()
    assert "admin-secret" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_call_by_keyboard_alone(visit, server):
    visitor = visit(server)
    keyboard = visitor.page.keyboard

    def choose(start, most_tabs):
        button = visitor.page.get_by_role("button", name=start)
        button.wait_for()
        for _ in range(most_tabs):
            keyboard.press("Tab")
            if button.evaluate("button => button === document.activeElement"):
                return keyboard.press("Enter")
        return pytest.fail(f"{start} is more than {most_tabs} tabs away")

    choose("Tell me about", 8)
    choose("That’s all", 2)
    choose("Yes", 1)
    expect(visitor.status).to_contain_text("Thank you")
