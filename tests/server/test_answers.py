"""The admin API for stored answers."""

import sqlite3
from contextlib import closing

import pytest

from bench.services import seeded

STAMPS = {"question": "Where can I buy stamps?", "answer": "At the <post office> & nowhere else.\nAsk there."}


def calling(server):
    def call(method, path="", body=None, **query):
        url = f"/v1/admin/answers{path}"
        return server.http.request(method, url, json=body, params=query, headers=server.admin)

    return call


def test_a_question_has_one_answer_and_an_answer_stands_once(server):
    call = calling(server)
    first = call("POST", body=STAMPS).json()
    joined = call("POST", body=STAMPS | {"question": "Who sells postage?"}).json()
    assert (joined["id"], joined["rewordings"]) == (first["id"], ["Who sells postage?"])
    second = call("POST", body={"question": "who sells postage", "answer": "The kiosk."}).json()
    assert [old["id"] for old in second["replaced"]] == [first["id"]]
    assert call("GET", f"/{first['id']}").json()["rewordings"] == []
    assert call("PATCH", f"/{second['id']}", {"question": STAMPS["question"]}).status_code == 409
    assert [call("DELETE", f"/{each['id']}").status_code for each in (first, second)] == [204, 204]


@pytest.mark.parametrize(
    "fault",
    [
        {"venue": "The Ritz"},
        {"question": "??"},
        {"answer": " \0"},
        {"answer": "a" * 5001},
        {"language": "nl"},
    ],
)
def test_a_bad_answer_is_refused_by_field(server, fault):
    response = calling(server)("POST", body=STAMPS | fault)
    assert response.status_code == 422
    assert response.json()["error"]["message"].startswith(*fault)


def test_an_answer_is_in_use_at_once_and_is_encoded_once_for_each_version_of_the_weights(serve, tmp_path):
    def ask(server):
        return server.say(server.begin(), text="who sells stamps?").json()["text"]

    database = seeded(tmp_path / "town.db")
    first = serve("--db", database, admin_token="admin-secret")
    calling(first)("POST", body=STAMPS)
    assert ask(first) == STAMPS["answer"]
    second = serve("--db", database)
    assert ask(second) == STAMPS["answer"]
    assert "encoding answers" not in second.log.read_text()

    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE answers SET encoder = 'older', vectors = x'00'")
    third = serve("--db", database)
    assert ask(third) == STAMPS["answer"]
    assert "encoding answers" in third.log.read_text()
