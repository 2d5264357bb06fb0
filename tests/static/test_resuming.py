"""Nothing is lost or said twice, and nothing is left for the next visitor."""

import time

from playwright.sync_api import expect


def inputs(visitor, server):
    return [turn["input"]["text"] for turn in visitor.transcript(server)["turns"]]


def test_a_call_outlives_a_restart_and_a_reload(visit, serve):
    server = serve()
    visitor = visit(server)
    visitor.say("a cheap bar")
    server.kill()
    expect(visitor.status).to_contain_text("Reconnecting")
    visitor.type("in the north")
    visitor.type("what is the address")
    server.start()
    expect(visitor.replies).to_have_count(4, timeout=10_000)
    expect(visitor.status).to_have_text("")
    before = visitor.page.get_by_role("log").inner_text()
    visitor.page.reload()
    expect(visitor.page.get_by_role("log")).to_have_text(before, use_inner_text=True)
    assert inputs(visitor, server) == ["a cheap bar", "in the north", "what is the address"]


def test_a_turn_whose_reply_was_lost_counts_once(visit, server):
    lost = []

    def lose_first_answer(socket):
        def relay(frame):
            if '"turn":1,' in frame and not lost:
                lost.append(frame)
            else:
                socket.send(frame)

        socket.connect_to_server().on_message(relay)

    visitor = visit(server, before=lambda page: page.route_web_socket("**/v1/ws*", lose_first_answer))
    visitor.type("a cheap bar")
    while not lost:
        visitor.page.wait_for_timeout(20)
    visitor.page.reload()
    expect(visitor.replies).to_have_count(2)
    expect(visitor.said).to_have_text(["a cheap bar"])
    assert inputs(visitor, server) == ["a cheap bar"]


def test_a_turn_taken_elsewhere_is_caught_up_with(visit, server):
    visitor = visit(server)
    visitor.say("a bar")
    server.say(visitor.session, text="cheap")
    visitor.type("in the north")
    expect(visitor.replies).to_have_count(4)
    expect(visitor.said).to_have_text(["a bar", "cheap", "in the north"])


def test_an_expired_call_is_explained(visit, server):
    visitor = visit(server)
    visitor.replies.wait_for()
    server.http.delete(f"/v1/sessions/{visitor.session}")
    visitor.type("a bar")  # nothing had been said, so there is nothing to explain
    expect(visitor.replies).to_have_count(2)
    expect(visitor.status).to_have_text("")

    server.http.delete(f"/v1/sessions/{visitor.session}")
    visitor.type("a cheap one")
    expect(visitor.status).to_contain_text("expired")
    expect(visitor.replies).to_have_count(1)
    expect(visitor.field).to_have_value("a cheap one")


def expect_no_trace(visitor, session):
    expect(visitor.said).to_have_count(0)
    expect(visitor.replies).to_have_count(1)
    expect(visitor.field).to_have_value("")
    kept = visitor.page.content() + visitor.page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert "secret" not in kept
    assert session not in kept


def test_the_screen_clears(visit, server):
    visitor = visit(server, before=lambda page: page.clock.install(time=time.time()))
    clock = visitor.page.clock

    def begin():
        visitor.say("a secret bar")
        visitor.field.fill("a secret draft")
        return visitor.session

    session = begin()
    visitor.button("Start over").click()
    expect_no_trace(visitor, session)

    session = begin()
    clock.fast_forward("01:45")
    expect(visitor.status).to_contain_text("Still there?")
    visitor.page.keyboard.press("Shift")
    clock.fast_forward("01:45")
    expect(visitor.said).to_have_count(1)
    clock.fast_forward("00:16")
    expect_no_trace(visitor, session)

    session = begin()
    visitor.say("goodbye")
    clock.fast_forward("00:31")
    expect_no_trace(visitor, session)
