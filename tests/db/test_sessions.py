import pytest

from db.database import open_database
from db.sessions import PAGE, Entry, Session, SessionStore, StoredTurn


@pytest.fixture
def store(empty_database):
    return SessionStore(open_database(empty_database))


def entry(session, turn=0, at=1.0, words="null"):
    row = StoredTurn(session, turn, at, 0, words, "[]", "{}", "{}")
    return Entry(row, None if turn else Session(session, at, True))


def test_a_taken_number_or_a_missing_session_fails_alone(store):
    store.append([entry("a"), entry("b"), entry("a", 1, words="first")])
    group = [entry("b", 1), entry("a", 1, words="second"), entry("gone", 1), entry("c"), entry("b", 1)]
    assert store.append(group) == [True, False, False, True, False]
    assert store.turn("a").input == "first"
    assert [len(call.turns) for call in store.calls()] == [2, 2, 1]


def test_calls_come_in_order_across_pages(store):
    names = [f"{number:04}" for number in range(2 * PAGE + 1)]
    store.append([entry(name, at=int(name) // 7) for name in names])
    assert [call.session.id for call in store.calls()] == names
    assert [call.session.id for call in store.calls(newest_first=True)] == names[::-1]
    assert [call.session.id for call in store.calls(since=50)] == names[350:]


def test_a_second_verdict_replaces_the_first_and_is_not_news(store):
    store.append([entry("a"), entry("b")])
    store.rate("a", True, now=10)
    store.rate("a", False, now=20)
    assert [call.session for call in store.calls(rated_since=0)] == [Session("a", 1.0, True, False, 10)]
    assert list(store.calls(rated_since=10)) == []


def test_purge_spares_sessions_with_a_recent_turn(store):
    store.append(
        [entry("old"), entry("old", 1, at=2), entry("long"), entry("long", 1, at=9), entry("new", at=9)]
    )
    assert store.purge(before=5) == 1
    assert [call.session.id for call in store.calls()] == ["long", "new"]
    assert store.turn("old") is None


def test_erasing_leaves_no_words_in_sqlite_files(tmp_path):
    def on_disk():
        return any(b"my secret" in file.read_bytes() for file in tmp_path.iterdir())

    store = SessionStore(open_database(tmp_path / "buds.db"))
    store.append([entry("a"), entry("b"), entry("a", 1, words="my secret " * 900)])
    assert on_disk()
    assert store.erase("a")
    assert not on_disk()
    assert not store.erase("a")
