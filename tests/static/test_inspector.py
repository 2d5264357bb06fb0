from playwright.sync_api import expect


def cells(visitor, name):
    """What BUDS and the top-hypothesis tracker show in a row."""
    heading = visitor.page.get_by_role("rowheader", name=name, exact=True)
    return visitor.page.get_by_role("row").filter(has=heading).get_by_role("cell").all()


def test_written_lists_and_stepping_back(visit, server):
    visitor = visit(server)
    page = visitor.page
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

    visitor.write("0.5 affirm()\n0.5 inform(food=")
    expect(page.locator("#editor-error")).to_contain_text("Line 2")
    expect(visitor.said).to_have_count(2)


def test_noise_garbles_a_turn_and_marks_both_trackers(visit, server):
    seen = []

    def garble(route):
        seen.append(route.request.post_data_json)
        lists = [[("thai", 0.9)], [("greek", 0.3), ("thai", 0.3)]][len(seen) - 1]
        heard = [{"acts": f"inform(food={food})", "score": score} for food, score in lists]
        route.fulfill(json=route.fetch().json() | {"hypotheses": heard})

    visitor = visit(server, before=lambda page: page.route("**/v1/noise", garble))
    visitor.page.get_by_label("Line noise").fill("40")
    visitor.say("thai food")
    visitor.say("thai food")
    assert [(turn["text"], turn["error"]) for turn in seen] == [("thai food", 0.4)] * 2
    visitor.page.reload()
    expect(visitor.said).to_have_text(["thai food"] * 2)
    expect(visitor.page.locator("#position")).to_have_text("Turn 2 of 2")
    buds, top = cells(visitor, "food")
    expect(buds.get_by_role("img")).to_have_accessible_name("what you meant")
    expect(top.get_by_role("img")).to_have_accessible_name("not what you meant")
    assert [cell.inner_text() for cell in cells(visitor, "Right so far")] == ["2 of 2", "1 of 2"]
