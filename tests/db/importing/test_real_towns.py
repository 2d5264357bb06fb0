"""Files that other people made. They are not part of the project."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[4] / "shared" / "data"

pytestmark = pytest.mark.skipif(not DATA.exists(), reason="the real towns in ../shared/data are not here")


@pytest.fixture
def town(load):
    return lambda pattern: load(*sorted((DATA / "towns").glob(pattern)))


def count(imported, slot, value):
    return imported.town.search(((slot, value),)).count


@pytest.mark.parametrize(("corpus", "venues", "foods"), [("dstc2", 110, 91), ("dstc3", 158, 28)])
def test_the_challenge_towns(load, corpus, venues, foods):
    imported = load(DATA / corpus / "venues.json", ontology=DATA / corpus / "ontology.json")
    assert (len(imported.records), len(imported.slots["food"].values)) == (venues, foods)


def test_iceland(town):
    iceland = town("iceland-*")
    assert all(count(iceland, "type", kind) > 90 for kind in ("restaurant", "hotel", "museum", "waterfall"))


def test_iceland_is_a_region(town):
    iceland = town("iceland-*")
    assert "area" not in iceland.slots
    assert (count(iceland, "locality", "Akureyri") > 100, len(iceland.town.ontology.attribution)) == (True, 1)


def test_cambridge(town):
    assert count(town("cambridge-*"), "type", "attraction") == 79


def test_istanbul(town):
    istanbul = town("istanbul-*")
    assert (len(istanbul.records), count(istanbul, "name", "starbucks")) == (180, 10)
    assert istanbul.named["Kız Kulesi"]["phone"] == "0216 342 47 47"


def test_livingston(town):
    assert len(town("livingston-*").records) == 5


def test_london(town):
    london = town("london-*")
    assert len(london.records) == 149  # the V&A is mapped twice
    assert "+44 20 7001 9844" in [record.get("phone") for record in london.records]


def test_ireland(town):
    ireland = town("ireland-*")
    assert count(ireland, "type", "castle") == 106
    assert not [record for record in ireland.records if str(record.get("phone")).endswith("000000")]


def test_madrid(town):
    madrid = town("madrid-*")
    assert (len(madrid.records), count(madrid, "area", "centro")) == (67, 28)
    assert madrid.slots["neighbourhood"].spelling("centro") is None
    assert "güertecillo y estudio'. Así" in madrid.named["Casa Museo Lope de Vega"]["comment"]


def test_melbourne(town):
    assert count(town("melbourne-bars.csv"), "type", "bar") == 281
    assert [record["lon"] // 1 for record in town("melbourne-*.xlsx").records] == [144] * 242


@pytest.mark.parametrize("pattern", ["cambridge-*", "ireland-*", "istanbul-*", "madrid-*", "melbourne-*"])
def test_importing_again_changes_nothing(load, pattern):
    files = sorted((DATA / "towns").glob(pattern))
    first = load(*files)
    again = load(*files, onto=first)
    assert (again.changed, again.town.ontology) == ([], first.town.ontology)
