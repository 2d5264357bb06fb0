import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("width", [390, 1440])
def test_the_chat_has_no_axe_finding(visit, server, check_access, width):
    visitor = visit(server, width=width)
    visitor.button("Eat").wait_for()
    check_access(visitor.page)
    visitor.say("tell me about Sakura House")
    visitor.card.wait_for()
    visitor.say("x" * 100)
    visitor.say("goodbye")
    if width == 390:
        check_access(visitor.page)
    visitor.inspect()
    visitor.answer_to(lambda: visitor.write("0.6 inform(type=bar)|wish(text=a view)"))
    check_access(visitor.page)


@pytest.mark.parametrize("colour", ["#ffe600", "#777777"])
def test_any_colour_stays_legible(visit, server, configure, check_access, colour):
    visitor = visit(server, "/?kiosk", width=800)
    visitor.say("hello")
    configure(colour=colour)
    visitor.button("Start over").click()
    visitor.say("tell me about Sakura House")
    visitor.card.wait_for()
    expect(visitor.page.get_by_role("banner")).to_have_css(
        "background-color", "rgb({}, {}, {})".format(*bytes.fromhex(colour[1:]))
    )
    check_access(visitor.page)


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

    choose("Tell me about", 12)
    choose("That’s all", 3)
    choose("Yes", 1)
    expect(visitor.status).to_contain_text("Thank you")
