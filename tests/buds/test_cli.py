import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from buds.cli import app
from db.database import open_database
from db.demo import demo_town
from db.venues import VenueStore
from ontology.errors import BudsError


def buds(*arguments, **env):
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False).output


def test_version():
    assert buds("--version") == f"buds {version('buds-server')}\n"


@pytest.mark.parametrize(
    ("module", "needless"),
    [
        ("buds.cli", {"db", "numpy", "pydantic", "rich"}),
        ("server.run", {"alembic", "db.importing", "lab", "simulation.calls"}),
    ],
)
def test_only_what_is_needed_is_loaded(module, needless):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not needless & set(loaded.split())


@pytest.mark.parametrize("model", [["tracker"], ["policy", "--sessions", "--trial", 1]])
def test_stored_calls_are_looked_for_where_the_server_keeps_them(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    buds("import", "--demo", BUDS_DB="served.db")
    with pytest.raises(BudsError, match="add --anonymous"):
        buds("train", *model, "--out", "model.json", BUDS_DB="served.db")


def test_a_town_with_no_venues_cannot_be_simulated(tmp_path):
    VenueStore(open_database(tmp_path / "bare.db")).store(demo_town().ontology, [])
    with pytest.raises(BudsError, match="no venues to ask for"):
        buds("simulate", "--db", tmp_path / "bare.db")


def test_chat_talks_about_the_town_that_would_be_served(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Wrenbury Cross" in buds("chat", BUDS_DB=None)
    assert not list(tmp_path.iterdir())
    buds("import", "--demo", "--town", "Wells", BUDS_DB=None)
    buds("import", "--demo", "--town", "Bath", BUDS_DB="bath.db")
    assert "Wells" in buds("chat", BUDS_DB=None)
    assert "Bath" in buds("chat", BUDS_DB="bath.db")


@pytest.mark.parametrize("command", [["simulate"], ["compare"], ["train", "policy", "--out", "mine.json"]])
def test_simulations_use_the_database_that_the_environment_names(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BudsError, match=r"absent\.db"):
        buds(*command, "--dialogues", 1, BUDS_DB="absent.db")
