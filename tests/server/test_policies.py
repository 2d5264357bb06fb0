"""Policies that change while a real server runs."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.learning import PEDANT, listing, rated_calls
from bench.services import seeded, wait_until
from db.database import open_database
from db.demo import demo_town
from db.editing import put_venue
from db.policies import PolicyStore
from db.venues import VenueStore
from policy.choosers.gp.model import GpModel
from policy.choosers.linear import LinearModel
from policy.systems import DEFAULT, NAMES, decode_policy, encode_policy, load_policy, save_policy
from simulation.online import trial

URL = "/v1/admin/policies"
QUICK = {"admin_token": "admin-secret", "learn_seconds": 0.1}
ASKS_NAME = LinearModel("grid", tuple(demo_town().ontology.informable), {"name unsure request": 1.0})


def as_file(model):
    return json.loads(encode_policy(model))


def asks_name(server):
    return server.say(server.begin(), "hello()").json()["act"] == "request(name)"


def learners(*servers):
    return sum(server.log.read_text().count('"event": "learning"') for server in servers)


def test_a_poor_policy_gets_better_though_one_verdict_in_ten_is_wrong(serve, tmp_path):
    save_policy(tmp_path / "poor.json", PEDANT)
    settings = {"learn_batch": 150, "learn_trial": 150, "learn_exploration": 0.2, **QUICK}
    server, town = serve("--learn", "--policy", "poor.json", **settings), demo_town()

    def live_reward():
        """On more callers than the learner's own trial has."""
        file = server.http.get(f"{URL}/{listing(server)['live']}", headers=server.admin)
        return trial(decode_policy(file.content), town, 300).reward

    poor = live_reward()
    for done in range(150, 1000, 150):
        rated_calls(server, range(done - 150, done), wrong=0.1)
        wait_until(lambda done=done: listing(server)["calls"] == done, 120)
        if (learned := live_reward()) > poor + 1.5:
            break
    assert learned > poor + 1.5
    before = listing(server)
    server.stop()
    assert listing(server.start()) == before
    assert f'"policy": {before["live"]}' in server.log.read_text().rpartition('"policy in use"')[2]


def test_replicas_share_one_learner_and_swap_policies_with_no_failed_turn(serve, empty_database):
    VenueStore(open_database(empty_database)).seed_demo()
    options = ("--learn", "--db", empty_database)
    first = serve(*options, learn_batch=2, learn_trial=30, learn_exploration=0, **QUICK)
    wait_until(lambda: learners(first))
    second = serve(*options, learn_batch=2, learn_trial=30, learn_exploration=0, **QUICK)
    with ThreadPoolExecutor(2) as pool:
        load = [pool.submit(rated_calls, server, range(15)) for server in (first, second)]
        swaps = [{"name": name} for name in NAMES]
        while swaps or not all(calls.done() for calls in load):
            swap = swaps.pop() if swaps else {"name": "hdc"}
            first.http.post(URL, json=swap, headers=first.admin).raise_for_status()
            second.http.post(f"{URL}/rollback", headers=first.admin).raise_for_status()
    assert [len(calls.result()) for calls in load] == [15, 15]
    assert learners(first, second) == 1

    first.stop()
    rated_calls(second, range(2))
    wait_until(lambda: listing(second)["calls"] >= 31, 60)
    assert (learners(second), listing(second)["calls"] <= 32) == (1, True)
    assert '"error"' not in first.log.read_text() + second.log.read_text()


def test_a_swap_reaches_every_replica_and_can_be_undone(serve):
    first, second = serve(**QUICK), serve("--learn", learn_seconds=0.1)
    assert first.http.post(f"{URL}/rollback", headers=first.admin).status_code == 409
    swapped = first.http.post(URL, json={"file": as_file(ASKS_NAME)}, headers=first.admin).json()
    assert asks_name(first)
    wait_until(lambda: asks_name(second))
    assert first.http.post(f"{URL}/rollback", headers=first.admin).json()["live"] == 0
    assert not asks_name(first)
    first.http.post(URL, json={"id": swapped["live"]}, headers=first.admin)
    assert asks_name(first)
    assert [policy["withdrawn"] for policy in listing(first)["policies"]] == [False, True]
    # Learning is off by default, and with no key there is nobody to hear.
    assert learners(first, second) == 0
    assert "not learning" in second.log.read_text()


def test_a_stored_policy_for_other_slots_does_not_stop_the_server(serve, tmp_path):
    PolicyStore(open_database(tmp_path / "buds.db"), DEFAULT).swap(
        encode_policy(GpModel("belief", ("x",))), 0
    )
    server = serve()
    assert server.say(server.begin(), "inform(food=thai)").is_success
    assert "stored policy passed over" in server.log.read_text()


@pytest.mark.parametrize(
    ("swap", "status", "cause"),
    [
        ({}, 422, "exactly one"),
        ({"name": "hdc", "id": 0}, 422, "exactly one"),
        ({"name": "policy/trained/mdp.json"}, 422, "expected one of"),
        ({"id": 99}, 404, "no such policy"),
        ({"id": 2**70}, 422, "id"),
        ({"file": {}}, 422, "not a valid policy file"),
        ({"file": as_file(GpModel("belief", ("colour",)))}, 422, "another ontology"),
    ],
)
def test_a_bad_swap_changes_nothing(server, swap, status, cause):
    before = listing(server)
    refused = server.http.post(URL, json=swap, headers=server.admin)
    assert (refused.status_code, cause in refused.json()["error"]["message"]) == (status, True)
    assert listing(server) == before


def test_only_the_operator_sees_or_changes_policies(server):
    requests = [("GET", URL), ("GET", f"{URL}/0"), ("POST", URL), ("POST", f"{URL}/rollback")]
    assert {server.http.request(*request).status_code for request in requests} == {401}


@pytest.mark.parametrize("model", [ASKS_NAME, load_policy("buds-gp")], ids=["linear", "gp"])
def test_a_policy_file_still_starts_after_a_live_edit_adds_a_slot(serve, tmp_path, model):
    save_policy(tmp_path / "mine.json", model)
    store = VenueStore(open_database(seeded(tmp_path / "buds.db")))
    put_venue(store, "yeti", {"name": "The Yeti", "type": "restaurant", "takeaway": True, "wheelchair": True})
    assert store.load().ontology.informable.keys() > demo_town().ontology.informable.keys()
    server = serve("--policy", "mine.json")
    assert server.say(server.begin(), "inform(type=restaurant, wheelchair=true)").is_success


def test_only_callers_whose_verdicts_count_meet_random_choices(serve):
    server = serve("--learn", admin_token="admin-secret", learn_exploration=1, learn_seconds=60)

    def replies():
        return {server.say(server.begin(), "inform(type=restaurant)").json()["act"] for _ in range(20)}

    assert len(replies()) == 1
    server.http.headers.update(server.admin)
    assert len(replies()) > 1
