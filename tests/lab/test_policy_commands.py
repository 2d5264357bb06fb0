"""`buds simulate`, `buds compare` and `buds train policy`."""

import json

import pytest
from typer.testing import CliRunner

from buds.cli import app
from ontology.errors import BudsError
from policy.systems import NAMES


def buds(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_a_seed_gives_one_result_in_any_number_of_processes():
    runs = [(1, 3), (2, 3), (1, 4)]
    one, two, other = (
        json.loads(buds("simulate", "--dialogues", 300, "--json", "--jobs", jobs, "--seed", seed))
        for jobs, seed in runs
    )
    assert one == two != other
    assert one["reward"] == pytest.approx(20 * one["success"] - one["turns"])
    assert 0 < one["stderr"] < 1


def test_sample_dialogues_are_printed():
    assert buds("simulate", "--dialogues", 5, "--show", 2).count("system  welcomemsg()") == 2


def test_compare_trains_for_a_town_of_its_own_and_draws(tmp_path):
    rows = [
        f"Cafe {n},{('north', 'south')[n % 2]},{('thai', 'greek', 'welsh')[n % 3]},01632 9600{n}"
        for n in range(10, 40)
    ]
    (tmp_path / "town.csv").write_text("\n".join(["name,area,food,phone", *rows]))
    db, plot = tmp_path / "town.db", tmp_path / "plot.png"
    buds("import", tmp_path / "town.csv", "--db", db)
    options = ["--errors", "0,0.4", "--dialogues", 10, "--training", 50, "--plot", plot, "--json"]
    results = json.loads(buds("compare", "--db", db, *options))
    assert [(r["system"], r["error"]) for r in results] == [(name, e) for name in NAMES for e in (0, 0.4)]
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("system", "batch"), [("buds-nac", 500), ("mdp", 250)])
def test_resumed_training_equals_unbroken_training_in_other_processes(tmp_path, system, batch):
    whole, parts = tmp_path / "whole.json", tmp_path / "parts.json"
    train = ["train", "policy", "--system", system, "--trial", 20, "--dialogues"]
    buds(*train, batch + 100, "--out", whole, "--jobs", 2)
    buds(*train, batch, "--out", parts)
    assert whole.read_bytes() != parts.read_bytes()
    buds(*train, batch + 100, "--out", parts, "--resume", "--plot", tmp_path / "curve.svg")
    assert whole.read_bytes() == parts.read_bytes()
    assert "Training dialogues" in (tmp_path / "curve.svg").read_text()
    with pytest.raises(BudsError, match="another system, town, channel or seed"):
        buds(*train, batch, "--out", parts, "--resume", "--seed", 1)


def test_a_general_policy_is_trained_on_generated_towns(tmp_path):
    buds("train", "policy", "--system", "default", "--dialogues", 400, "--trial", 20, "--out", tmp_path / "p")
    model = json.loads((tmp_path / "p").read_text())["model"]
    assert model["slots"] == []
    assert model["weights"]["request: spread"] > 0 > model["weights"]["confirm"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("simulate --error 40", "from 0 to 1"),
        ("simulate --error nan", "from 0 to 1"),
        ("simulate --policy nothing", "no policy 'nothing'"),
        ("compare --errors 0;0.2", "--errors"),
        ("compare --plot plot.txt", ".png"),
        ("train policy --out no/such/folder.json", "folder that exists"),
        ("train policy --out x.json --system hdc", "not learned"),
    ],
)
def test_bad_options_are_refused_before_any_work(words, reason):
    with pytest.raises(BudsError, match=reason):
        buds(*words.split())
