import subprocess

import pytest
from playwright.sync_api import expect

from bench.services import BUDS

MARKUP = '<img src=x onerror="document.title=1"><script>Bold</script>'


def test_a_whole_conversation(visit, server):
    visitor = visit(server)
    page = visitor.page
    expect(page.get_by_role("heading", level=1)).to_contain_text("Wrenbury Cross")
    opener = page.locator("#suggestions .chip").first.inner_text()
    reply = visitor.tap(opener)
    while not visitor.transcript(server)["turns"][-1]["reply"]["venue"]:
        reply = visitor.tap("I don’t mind")
    venue = visitor.transcript(server)["turns"][-1]["reply"]["venue"]
    assert venue["name"] in reply
    expect(visitor.card).to_contain_text(venue["addr"])
    phone, place = visitor.card.get_by_role("link").all()
    assert phone.get_attribute("href") == "tel:" + venue["phone"].replace(" ", "")
    assert f"mlat={venue['lat']}&mlon={venue['lon']}" in place.get_attribute("href")
    assert venue["phone"] in visitor.say("what is the phone number?")
    assert page.get_by_role("article").count() == 1

    assert "Goodbye" in visitor.tap("That’s all, thank you")
    expect(page.get_by_text("Did you find what you needed?")).to_be_visible()
    visitor.button("Yes").click()
    expect(visitor.status).to_contain_text("Thank you")
    assert visitor.transcript(server)["success"] is True


@pytest.mark.parametrize(
    ("question", "answer", "act"),
    [
        ("expl-conf", "Yes", "affirm()"),
        ("select", "Greek", "inform(food=greek)"),
    ],
)
def test_questions_have_quick_replies(visit, server, question, answer, act):
    """Whether the guide asks is up to its policy, so the question is put in place of the greeting."""
    foods = ["greek"] if question == "expl-conf" else ["greek", "thai"]
    acts = [{"act": question, "slots": [["food", food]]} for food in foods]

    def ask(route):
        route.fulfill(json=route.fetch().json() | {"acts": acts})

    visitor = visit(server, before=lambda page: page.route("**/v1/sessions", ask))
    visitor.tap(answer)
    assert visitor.transcript(server)["turns"][0]["reply"]["understood"][0]["act"] == act


def test_markup_and_links_stay_text(visit, serve):
    server = serve(admin_token="admin-secret")
    venue = {"name": MARKUP, "type": "restaurant", "food": "martian", "comment": MARKUP, "addr": MARKUP}
    server.http.put("/v1/venues/x", json=venue | {"signature": "javascript:alert(1)"}, headers=server.admin)
    stored = server.http.get("/v1/venues/x").json()
    assert "<img" in stored["name"]
    visitor = visit(server)
    assert stored["name"] in visitor.say("a restaurant with martian food")
    expect(visitor.card.get_by_role("heading")).to_have_text(stored["name"])
    expect(visitor.card).to_contain_text("javascript:alert(1)")
    visitor.say(f"{MARKUP} https://example.com")
    expect(visitor.said.last).to_have_text(f"{MARKUP} https://example.com")
    assert visitor.page.locator("main img, #log a, #log script").count() == 0

    page = visit(server, "/operator/").page
    page.get_by_label("Admin token").fill("admin-secret")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Visitors").click()
    page.get_by_role("button", name="martian food").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{MARKUP} https://example.com")
    assert page.locator("main img, dialog img, dialog a").count() == 0


def test_an_imported_town_behind_a_key(visit, serve, tmp_path):
    (tmp_path / "town.json").write_text(
        '{"elements": [{"type": "node", "id": 1, "lat": 64.1, "lon": -21.9, "tags": '
        '{"name": "Perlan", "tourism": "museum", "phone": "+354 566 9000; +354 566 9001"}}]}'
    )
    subprocess.run([BUDS, "import", "town.json", "--db", "town.db"], cwd=tmp_path, check=True)
    key = "a/b+c(d),e=="  # none of these may stand in a websocket subprotocol
    server = serve("--db", "town.db", api_key=key)
    visitor = visit(server)
    for attempt in ("wrong", key):
        visitor.page.get_by_label("API key").fill(attempt)
        visitor.button("Unlock").click()
        if attempt != key:
            expect(visitor.page.get_by_text("That key was not accepted.")).to_be_visible()
    assert "Perlan" in visitor.tap("Tell me about Perlan")
    expect(visitor.card).to_contain_text("OpenStreetMap contributors")
    expect(visitor.card.get_by_role("link").first).to_have_attribute("href", "tel:+3545669000")

    kiosk = visit(server, f"/?kiosk#key={key}")
    assert "Perlan" in kiosk.say("a museum")
    assert kiosk.page.url == server.url + "/?kiosk"
    expect(kiosk.page.get_by_role("link")).to_have_count(0)


@pytest.mark.parametrize("source", ["kiosk", "visitor"])
def test_near_here_is_the_nearest(visit, server, source):
    hotel = server.http.get("/v1/venues?type=hotel&offset=17").json()["venues"][0]
    if source == "kiosk":
        visitor = visit(server, f"/?lat={hotel['lat']}&lon={hotel['lon']}")
    else:
        place = {"latitude": hotel["lat"], "longitude": hotel["lon"]}
        visitor = visit(server, geolocation=place, permissions=["geolocation"])
    visitor.say("the address of a hotel near here")
    if source == "visitor":
        expect(visitor.replies.last).to_contain_text("where you are")
        visitor.button("Use my location").click()
    expect(visitor.card).to_contain_text(hotel["name"])
    expect(visitor.card).to_contain_text("0 m away")
    expect(visitor.said).to_have_count(1)


def test_a_refused_location_is_explained(visit, server):
    visitor = visit(server, permissions=[])
    visitor.button("Use my location").click()
    expect(visitor.status).to_contain_text("Your location is not available")


def test_a_card_of_a_list_can_be_chosen(visit, server, check_access):
    visitor = visit(server, width=390)
    visitor.say("the address of a cheap restaurant")
    visitor.tap("A few options")
    cards = visitor.page.locator(".options").get_by_role("button")
    listed = visitor.transcript(server)["turns"][-1]["reply"]["venues"]
    expect(cards.locator("strong")).to_have_text([venue["name"] for venue in listed])
    check_access(visitor.page)
    # The second is chosen by its position. By then the list is an earlier one, so the third is by its name.
    for at in (1, 2):
        assert listed[at]["name"] in visitor.answer_to(cards.nth(at).click)
        expect(visitor.card).to_contain_text(listed[at]["addr"])


def test_a_kind_of_place_can_be_tapped(visit, server):
    visitor = visit(server)
    visitor.tap("See")
    assert visitor.tap("Museum")
    reply = visitor.transcript(server)["turns"][-1]["reply"]
    assert reply["belief"]["goals"]["type"]["museum"] > 0.9


def test_a_new_place_in_the_address_is_used(visit, server):
    first, second = server.http.get("/v1/venues?type=hotel&offset=17").json()["venues"][:2]
    visitor = visit(server, f"/?lat={first['lat']}&lon={first['lon']}")
    assert first["name"] in visitor.say("the address of a hotel near here")
    visitor.page.goto(f"{server.url}/?lat={second['lat']}&lon={second['lon']}")
    assert second["name"] in visitor.say("the address of a hotel near here")


@pytest.mark.parametrize(("path", "message"), [("/#key=50%off", "%25"), ("/?lat=52,3&lon=0", "lat=52.3")])
def test_a_malformed_address_is_explained(visit, server, path, message):
    visitor = visit(server, path)
    expect(visitor.status).to_contain_text(message)
    assert visitor.say("a bar")


def test_a_double_tap_counts_once(visit, server):
    visitor = visit(server)
    visitor.say("the address of a cheap restaurant")
    visitor.card.wait_for()
    # The second half lands on the next reply's own button.
    visitor.page.evaluate(
        """async () => {
          const another = () => document.querySelector("#suggestions button");
          const first = another();
          first.click(), first.click();
          while (!another()) await new Promise((resolve) => setTimeout(resolve));
          another().scrollIntoView();
          const { x, y } = another().getBoundingClientRect();
          document.elementFromPoint(x + 20, y + 10).click();
        }"""
    )
    visitor.say("thank you")
    expect(visitor.said).to_have_text(["the address of a cheap restaurant", "Show me another", "thank you"])


def test_the_page_is_small(visit, server):
    responses = []
    visitor = visit(server, before=lambda page: page.on("response", lambda got: responses.append(got)))
    visitor.button("Use my location").wait_for()
    assert 20_000 < sum(len(response.body()) for response in responses) < 120_000


def test_any_other_wishes_are_suggested_from_each_example(visit, server):
    visitor = visit(server)
    assert "other wishes" in visitor.say("a cheap hotel")
    expect(visitor.button("I don’t mind")).to_be_visible()
    assert "centre" in visitor.tap("Centre")
