import re

from playwright.sync_api import expect


def cells(visitor, name):
    """What BUDS and the top-hypothesis tracker show in a row."""
    heading = visitor.page.get_by_role("rowheader", name=name, exact=True)
    return visitor.page.get_by_role("row").filter(has=heading).get_by_role("cell").all()


def test_written_lists_and_stepping_back(visit, server):
    visitor = visit(server)
    page = visitor.page
    visitor.inspect()
    visitor.answer_to(lambda: visitor.write("0.9 inform(food=thai)"))
    visitor.answer_to(lambda: visitor.write("0.3 inform(food=greek)\n\n inform(food=thai) 0,25"))
    expect(page.locator("#heard li")).to_have_text(["inform(food=greek)30%", "inform(food=thai)25%"])
    buds, top = cells(visitor, "food")
    expect(buds.locator(".bar").first).to_contain_text("thai")
    expect(top).to_have_text("greek")

    visitor.button("Earlier turn").click()
    first = visitor.transcript(server)["turns"][0]["reply"]
    expect(top).to_have_text("thai")
    expect(buds).to_contain_text(f"{first['belief']['goals']['food']['thai']:.0%}")
    expect(page.locator("#chose")).to_contain_text(first["why"])
    expect(page.locator("#matches")).to_contain_text(f"{first['matches']} of ")


def test_a_faulty_line_is_named_as_the_writer_counts(visit, server):
    visitor = visit(server)
    visitor.inspect()
    for n_best, message in [
        ("\n0.5 affirm()\n\n0.5 inform(food=", "Line 4: “inform(food=” cannot be read."),
        ("\n\n1.5 affirm()", "Line 3: a score is from 0 to 1."),
        ("0.5 affirm()\nnegate()", "Line 2: give it a score"),
        ("0.5", "Line 1: add an act"),
    ]:
        visitor.write(n_best)
        expect(visitor.page.locator("#editor-error")).to_contain_text(message)
    expect(visitor.said).to_have_count(0)


def test_the_second_line_of_the_starting_example_wins(visit, server):
    visitor = visit(server)
    expect(visitor.button("Inspector")).to_be_visible()
    expect(visitor.page.get_by_label("Line noise")).to_be_hidden()
    visitor.inspect()
    visitor.page.get_by_text("Write your own N-best list").click()
    lines = visitor.page.get_by_label("One hypothesis to a line").input_value()
    first, second = re.findall(r"type=(\w+)", lines)
    visitor.answer_to(visitor.button("Send the list").click)
    expect(visitor.page.locator("#position")).to_have_text("Turn 1 of 1")
    buds, top = cells(visitor, "type")
    expect(buds.locator(".bar").first).to_contain_text(second)
    expect(top).to_have_text(first)
    assert not is_counted(visitor, server)


def is_counted(visitor, server):
    calls = server.http.get("/v1/admin/sessions", headers=server.admin).json()["sessions"]
    return visitor.session in [call["session"] for call in calls]


def test_only_goals_that_are_known_to_be_meant_are_marked(visit, server):
    def pass_cleanly(route):
        route.continue_(post_data=route.request.post_data_json | {"error": 0})

    visitor = visit(server, before=lambda page: page.route("**/v1/noise", pass_cleanly))
    position, marks = visitor.page.locator("#position"), visitor.page.locator("#believed .bar .mark")
    visitor.say("hello")
    assert is_counted(visitor, server)
    visitor.inspect()
    visitor.page.get_by_label("Line noise").fill("10")
    visitor.say("a 4 star hotel")
    visitor.say("somewhere with italian food")
    expect(position).to_have_text("Turn 3 of 3")
    expect(marks).to_have_text(["✓"])
    assert cells(visitor, "Right so far")[0].inner_text() == "3 of 3"
    assert not is_counted(visitor, server)

    visitor.write("0.6 inform(area=north)\n0.3 inform(area=south)")
    expect(position).to_have_text("Turn 4 of 4")
    expect(visitor.page.locator("#believed .mark")).to_have_count(0)
    assert cells(visitor, "Right so far")[0].inner_text() == "3 of 3"


def test_errands_and_words_that_no_slot_holds(visit, server):
    visitor = visit(server)
    visitor.say("the address of a cheap hotel")
    hotel = visitor.transcript(server)["turns"][0]["reply"]["venue"]["name"]
    visitor.inspect()
    visitor.write("0.8 inform(type=bar)|wish(text=a sea view)\n0.1 inform(type=bar)")
    errands = visitor.page.locator("#errands li")
    expect(errands).to_contain_text([hotel, "type=bar"])
    expect(errands.last).to_contain_text("under way")
    expect(visitor.page.locator("#unplaced li")).to_have_text(["a sea view a wish, 80%"])


def test_a_real_town_has_no_inspector(visit, server, configure):
    configure(town="Elsewhere")
    visitor = visit(server)
    visitor.replies.wait_for()
    expect(visitor.button("Inspector")).to_have_count(0)


def test_noise_garbles_a_turn_and_marks_both_trackers(visit, server):
    seen = []

    def garble(route):
        seen.append(route.request.post_data_json)
        lists = [[("thai", 0.9)], [("greek", 0.3), ("thai", 0.3)]][len(seen) - 1]
        heard = [{"acts": f"inform(food={food})", "score": score} for food, score in lists]
        route.fulfill(json=route.fetch().json() | {"hypotheses": heard})

    visitor = visit(server, before=lambda page: page.route("**/v1/noise", garble))
    visitor.inspect()
    visitor.page.get_by_label("Line noise").fill("40")
    visitor.say("thai food")
    visitor.say("thai food")
    assert [(turn["text"], turn["error"]) for turn in seen] == [("thai food", 0.4)] * 2
    visitor.page.reload()
    expect(visitor.said).to_have_text(["thai food"] * 2)
    visitor.inspect()
    expect(visitor.page.locator("#position")).to_have_text("Turn 2 of 2")
    buds, top = cells(visitor, "food")
    expect(buds.get_by_role("img")).to_have_accessible_name("what you meant")
    expect(top.get_by_role("img")).to_have_accessible_name("not what you meant")
    assert [cell.inner_text() for cell in cells(visitor, "Right so far")] == ["2 of 2", "1 of 2"]
