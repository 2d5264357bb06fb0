"""Calls and edits through two replicas that share a database, on SQLite and on PostgreSQL."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import pytest
from sqlalchemy import update

from bench.services import Server, seeded, wait_until
from db.database import open_database
from db.sessions import SessionStore
from db.tables import sessions, turns
from ontology.acts import Act


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def store(request, tmp_path_factory):
    on_file = request.param == "sqlite"
    where = (
        tmp_path_factory.mktemp("db") / "x.db"
        if on_file
        else request.getfixturevalue("postgres").new_database()
    )
    return SessionStore(open_database(seeded(where)))


@pytest.fixture(scope="module")
def replicas(store, tmp_path_factory):
    settings = {
        "db": store.engine.url,
        "admin_token": "admin-secret",
        "db_timeout_seconds": 1,
        "max_pending": 20,
    }
    with Server(tmp_path_factory.mktemp("a"), **settings) as one, Server(one.folder, **settings) as other:
        yield one, other


def change(store, table, session, **values):
    with store.engine.begin() as connection:
        connection.execute(update(table).where(table.c[0] == session).values(values))


@contextmanager
def locked(store):
    if store.engine.name == "sqlite":
        with closing(sqlite3.connect(store.engine.url.database)) as connection:
            yield connection.execute("BEGIN IMMEDIATE")
    else:
        with store.engine.begin() as connection:
            yield connection.exec_driver_sql("LOCK TABLE turns IN EXCLUSIVE MODE")


@pytest.mark.parametrize("numbered", [True, False])
def test_any_turn_may_go_to_any_replica(replicas, numbered):
    acts = ["inform(food=thai)", "inform(area=north)", "request(phone)", "reqalts()", "bye()"]

    def call(servers):
        session = servers[0].begin()
        for number, act in enumerate(acts, 1):
            reply = servers[number % len(servers)].say(
                session, act, turn=number if numbered else None, explain=True
            )
            yield reply.raise_for_status().json() | {"session": ""}

    assert list(call(replicas)) == list(call(replicas[:1]))


def test_a_retry_counts_once_and_other_input_conflicts(replicas):
    one, other = replicas
    session = one.begin()
    first = one.say(session, "inform(food=thai)", turn=1)
    other.say(session, "inform(area=north)", turn=2)
    for server in replicas:
        assert server.say(session, "Inform( food=thai )", turn=1).json() == first.json()
        assert server.say(session, "inform(food=greek)", turn=2).status_code == 409
        gap = server.say(session, "bye()", turn=4)
        assert (gap.status_code, gap.json()["error"]["message"][-14:]) == (409, "next turn is 3")
    assert one.http.get(f"/v1/sessions/{session}").json()["turn"] == 2


@pytest.mark.parametrize(("number", "expected"), [(None, list(range(1, 17))), (1, [1] * 16)])
def test_sixteen_turns_at_once(replicas, number, expected):
    session = replicas[0].begin()
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda at: replicas[at % 2].say(session, "hello()", turn=number), range(16))
    assert sorted(reply.json()["turn"] for reply in replies) == expected
    assert replicas[1].http.get(f"/v1/sessions/{session}").json()["turn"] == expected[-1]


def test_callers_never_see_each_others_goals(replicas):
    def heard(food):
        session = replicas[0].begin()
        replicas[0].say(session, f"inform(food={food})")
        return list(replicas[0].say(session, "hello()", explain=True).json()["belief"]["goals"]["food"])

    foods = ["thai", "greek", "french", "indian"] * 3
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(heard, foods)) == [[food] for food in foods]


def test_the_call_is_stored_whole(replicas, store):
    server = replicas[0]
    session = server.begin()
    reply = server.say(session, text="thai \0 food", system_act="request(food)", explain=True).json()
    assert server.http.post(f"/v1/sessions/{session}/feedback", json={"success": True}).is_success
    shown = replicas[1].http.get(f"/v1/sessions/{session}").json()
    assert (shown["belief"], shown["success"], shown["turns"][0]["reply"]) == (reply["belief"], True, reply)
    assert shown["turns"][0]["input"]["text"] == "thai \0 food"
    call = store.call(session)
    exchange = call.turns[1].exchange
    assert (call.session.anonymous, exchange.system, exchange.source) == (
        True,
        (Act("request", "food"),),
        "words",
    )
    assert Act("inform", "food", "thai") in exchange.hypotheses[0].acts


def test_erasing_reaches_every_replica(replicas, store):
    one, other = replicas
    session = one.begin()
    assert other.http.delete(f"/v1/sessions/{session}").status_code == 204
    assert one.say(session, "hello()").status_code == 404
    assert one.http.get(f"/v1/sessions/{session}").status_code == 404
    assert one.http.delete(f"/v1/sessions/{session}").status_code == 404
    assert store.turn(session) is None


def test_a_full_session_takes_no_more(replicas, store):
    one, other = replicas
    long, large = one.begin(), one.begin()
    change(
        store, turns, long, turn=1999, state=json.dumps(json.loads(store.turn(long).state) | {"turn": 1999})
    )
    change(store, turns, large, size=16 * 2**20 - 100)
    assert other.say(long, "hello()").json()["turn"] == 2000
    assert "2000 turns" in other.say(long, "hello()").json()["error"]["message"]
    assert other.say(large, "hello()").status_code == 413


def test_a_locked_database_gives_503_and_then_service_returns(replicas, store):
    server = replicas[0]
    session = server.begin()
    with locked(store), ThreadPoolExecutor(31) as pool:
        ready = pool.submit(server.http.get, "/readyz")
        answers = list(pool.map(lambda _: server.http.post("/v1/sessions"), range(30)))
        answers += [ready.result(), server.say(session, "hello()")]
        assert server.http.get("/healthz").status_code == 200
    assert {(answer.status_code, answer.headers["Retry-After"]) for answer in answers} == {(503, "1")}
    assert any("overloaded" in answer.text for answer in answers)
    assert server.say(session, "hello()", turn=1).json()["turn"] == 1


def test_an_edit_reaches_calls_under_way_on_every_replica(replicas):
    one, other = replicas
    session = other.begin()
    yeti = {
        "name": "The Yeti",
        "type": "restaurant",
        "food": "tibetan",
        "area": "north",
        "pricerange": "cheap",
    }
    assert one.http.put("/v1/venues/yeti", json=yeti, headers=one.admin).status_code == 201
    assert one.http.get("/v1/venues?food=tibetan").json()["total"] == 1
    wait_until(lambda: other.http.get("/v1/venues/yeti").is_success)
    assert other.say(session, text="cheap tibetan food in the north").json()["venue"]["id"] == "yeti"
    assert one.http.delete("/v1/venues/yeti", headers=one.admin).status_code == 204
    wait_until(lambda: other.http.get("/v1/venues/yeti").status_code == 404)
    assert "offer" not in other.say(session, text="cheap tibetan food in the north").json()["act"]


def test_an_answer_reaches_every_replica_and_a_stale_edit_is_refused(replicas):
    def call(server, method, path="", body=None, **query):
        url = f"/v1/admin/answers{path}"
        return server.http.request(method, url, json=body, params=query, headers=server.admin)

    one, other = (partial(call, server) for server in replicas)
    stamps = {
        "question": "Where can I buy stamps?",
        "answer": "At the <post office> & nowhere else.\nAsk there.",
    }

    added = one("POST", body=stamps | {"venue": "wrenbury castle", "language": "en"}).json()
    assert (added["answer"], added["venue"], added["replaced"]) == (stamps["answer"], "wrenbury-castle", [])
    path, version = f"/{added['id']}", added["version"]
    wait_until(lambda: replicas[1].http.get("/v1/ontology").json()["revision"] == version)

    changed = other("PATCH", path, {"answer": "In the shop.", "version": version}).json()
    assert (changed["question"], changed["version"]) == (stamps["question"], version + 1)
    assert one("PATCH", path, {"answer": "Nowhere.", "version": version}).status_code == 409
    assert one("DELETE", path, version=version).status_code == 409
    assert one("GET", path).json() == changed
    assert one("GET", q="STAMPS shop").json()["answers"] == [changed]
    assert one("GET", venue="Wrenbury Castle").json()["total"] == 2

    assert one("DELETE", path, version=changed["version"]).status_code == 204
    assert other("GET", path).status_code == 404
    replicas[0].http.delete("/v1/venues/meadow-lane-zoo", headers=replicas[0].admin)
    assert other("GET", q="otters").json()["total"] == 0


def test_a_setting_reaches_another_replica_and_leaves_the_rest(replicas):
    first, second = replicas
    path, svg = (
        "/v1/admin/settings",
        b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
    )
    before = second.http.get(path, headers=second.admin).json()
    assert (before["inspector"], before["logo"], len(before["languages"])) == (True, None, 5)
    change = {"colour": "#8C1D40", "languages": ["fr", "en", "fr"], "greetings": {"fr": " Salut ", "en": ""}}
    first.http.patch(path, json=change, headers=first.admin).raise_for_status()
    after = first.http.put(f"{path}/logo", content=svg, headers=first.admin).json()
    stored = {"colour": "#8c1d40", "languages": ["fr", "en"], "greetings": {"fr": "Salut"}}
    assert after == before | stored | {"logo": after["logo"]}

    wait_until(lambda: second.http.get("/v1/town").json().items() >= after.items(), 5)
    logo = second.http.get(f"/{after['logo']}")
    assert (logo.content, logo.headers["Content-Type"]) == (svg, "image/svg+xml")
    assert first.http.delete(f"{path}/logo", headers=first.admin).json()["logo"] is None
    assert first.http.get("/logo").status_code == 404
    first.http.patch(path, json={"languages": before["languages"]}, headers=first.admin).raise_for_status()


def test_a_killed_replica_loses_nothing_and_purges_old_calls(replicas, store):
    server = replicas[0]
    session, old = server.begin(), server.begin()
    reply = server.say(session, "inform(food=thai)", explain=True).json()
    change(store, sessions, old, created=0)
    change(store, turns, old, at=0)
    server.kill()
    server.start()
    with server.socket(session) as socket:
        assert json.loads(socket.recv()) == reply
    assert server.say(session, "hello()", explain=True).json()["belief"]["goals"]["food"]["thai"] > 0.5
    wait_until(lambda: store.call(old) is None)
