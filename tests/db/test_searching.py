"""The index's short cuts, against looking at every venue."""

from datetime import datetime, timedelta
from random import Random

import pytest

from db.distance import line_between
from db.opening import hours_of, is_open
from db.query import Query
from db.town import Town
from db.venue import Venue
from ontology.schema import Ontology, Slot

KINDS = {"bar": 0.9, "zoo": 0.1, "castle": 0.001}
ONTOLOGY = Ontology((Slot("type", True, tuple(KINDS)), Slot("name", True), Slot("hours")))
HOURS = (
    *("Mo-Fr 09:00-17:30", "Tu-Su 12:10-14:45,18:00-01:15", "24/7", "Mo off", "sunrise-sunset", "ask us"),
    *("Mo 22:00-03:00; Tu off", 'Mo 10:00-16:00; Tu "by appointment"; We 04:00-12:00'),
)


@pytest.mark.parametrize("lon", [-0.1, 179.99])
@pytest.mark.parametrize("kind", KINDS)
def test_the_nearest_are_those_that_measuring_every_venue_finds(kind, lon):
    rng = Random(0)

    def point(spread):
        return rng.gauss(51.5, spread), (rng.gauss(lon, spread) + 180) % 360 - 180

    kinds = rng.choices(list(KINDS), list(KINDS.values()), k=3000)
    venues = [Venue(str(n), "x", {"type": k}, *(point(0.01) if n % 9 else ())) for n, k in enumerate(kinds)]
    matches = Town(ONTOLOGY, venues).search((("type", kind),))
    located = [venue for venue in matches if venue.lat is not None]
    for limit in (1, 5, 40):
        for start in (point(0.002), point(0.03)):
            found = [line_between(start, (v.lat, v.lon))[0] for v in matches.nearest(*start, limit)]
            every = sorted(line_between(start, (v.lat, v.lon))[0] for v in located)
            assert found == pytest.approx(every[:limit], rel=1e-3)


def test_nothing_is_nearest_in_a_large_town_with_no_coordinates():
    assert Town(ONTOLOGY, [Venue(str(n), "x") for n in range(2000)]).search().nearest(51, 0, 3) == []


def test_the_venues_found_open_are_those_whose_own_hours_say_so_at_any_minute():
    town = Town(ONTOLOGY, [Venue(text, text, {"hours": text}) for text in HOURS])
    for minutes in range(0, 4 * 24 * 60, 5):
        for at in (datetime(2027, 1, 3) + timedelta(minutes=minutes - early) for early in (1, 0)):
            states = {venue.id: is_open(hours_of(venue, ONTOLOGY), (at,)) for venue in town.rows}
            for unknown_fits, fitting in ((False, [True]), (True, [True, None])):
                found = [venue.id for venue in town.find(Query(open_at=(at,)), unknown_fits)]
                assert found == [key for key, state in states.items() if state in fitting]


def test_namesakes_are_counted_whatever_their_letter_case_and_after_an_edit():
    town = Town(ONTOLOGY, [Venue("1", "The Bell"), Venue("2", "the bell"), Venue("3", "The Crown")])
    edited = town.edited(ONTOLOGY, {"3": None, "4": Venue("4", "THE BELL")}, 1)
    names = ("The Bell", "The Crown", "The Swan")
    assert [town.count_called(name) for name in names] == [2, 1, 0]
    assert [edited.count_called(name) for name in names] == [3, 0, 0]
