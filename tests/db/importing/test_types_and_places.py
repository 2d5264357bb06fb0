import pytest


def found(imported, slot, word):
    value = imported.slots[slot].spelling(word)
    return {venue.name for venue in imported.town.search(((slot, value),))} if value else set()


def listing(*categories):
    return "name,category\n" + "".join(f'V{n},"{category}"\n' for n, category in enumerate(categories))


@pytest.mark.parametrize(
    ("category", "kind", "food"),
    [
        ("Thai", "restaurant", "thai"),
        ("Korean Restaurant", "restaurant", "korean"),
        ("Sushi Bars", "restaurant", "sushi"),
        ("Uyghur cuisine", "restaurant", "uyghur"),
        ("Ristorante greco", "restaurant", "greek"),
        ("Italian, Cafe", "cafe", "italian"),
        ("Irish pub", ("irish pub", "pub"), None),
        ("Kunstmuseum", ("kunstmuseum", "museum"), None),
        ("Musée d'art", ("museum", "musée d'art"), None),
        ("Car park", "car park", None),
        ("Houses and castles", "houses and castles", None),
    ],
)
def test_what_a_category_means(load, category, kind, food):
    [record] = load(listing(category)).records
    assert (record["type"], record.get("food")) == (kind, food)


@pytest.mark.parametrize(
    ("name", "categories", "first"),
    [
        ("Yeats at Home", "Learning, Museums and Attraction, Cafe", "museums and attraction"),
        ("Charles Fort", "Houses and Castles, Castle, Tour", "castle"),
        ("The Mill", "Restaurant, Garden", "restaurant"),
        ("St Mary's Church, Clonmel", "Monastery, Church", "church"),
        ("Cathedral of St Mel", "Monastery, Church", "church"),
        ("Museum Cafe", "Museum, Cafe", "cafe"),
        ("The Old Church", "Gallery, Cafe", "gallery"),
    ],
)
def test_a_venues_main_type_comes_first(load, name, categories, first):
    assert load(f'name,category\n"{name}","{categories}"\n').records[0]["type"][0] == first


def test_among_cuisines_an_unlisted_nationality_is_one(load):
    assert load(listing("Thai", "Greek", "Senegalese")).records[2]["food"] == "senegalese"


def test_the_tree_of_types(load):
    imported = load(listing("Pizzeria", "Kneipe", "Nightclub", "Albergo", "Iglesias", "Boat", "Office"))
    assert found(imported, "type", "somewhere to eat") == {"V0"}
    assert found(imported, "type", "place to drink") == {"V1", "V2"}
    assert found(imported, "type", "accommodation") == {"V3"}
    assert found(imported, "type", "attraction") == {"V2", "V4", "V5"}
    assert found(imported, "type", "pub") == {"V1"}


def test_a_group_exists_only_once_it_has_members_and_a_near_type_passes_for_no_other(load):
    clubs = load(listing("Nightclub", "Hostel"))
    assert set(clubs.slots["type"].groups) == {"place to drink", "place to stay", "attraction"}
    assert found(clubs, "type", "pub") == found(clubs, "type", "hotel") == set()
    more = load("name,type\nBean,cafe\nSwan,hotel\n", onto=clubs)
    assert (found(more, "type", "place to eat"), found(more, "type", "place to stay")) == (
        {"Bean"},
        {"V1", "Swan"},
    )


def test_a_word_stops_standing_in_once_the_town_has_that_type(load):
    first = load(listing("Art Gallery/Museum", "Bar"))
    assert (found(first, "type", "museum"), found(first, "type", "pub")) == ({"V0"}, {"V1"})
    second = load("name,type\nMill,museum\nSwan,pub\n", onto=first)
    assert (second.named["Mill"]["type"], found(second, "type", "pub")) == ("museum", {"Swan"})


def test_a_files_name_helps_with_its_types(load, save):
    imported = load(save(listing("Falconry", "Cafe"), "attractions.csv"))
    assert found(imported, "type", "attraction") == {"V0"}
    museums = load(save("nombre,tipo\nMuseo Naval,Monumentos\nPalacio Real,Monumentos\n", "museos.csv"))
    assert found(museums, "type", "museum") == {"Museo Naval"}


def towns(*rows):
    return "name,town,lat,lon\n" + "".join(f'V{n},"{town}",{lat},8\n' for n, (town, lat) in enumerate(rows))


@pytest.mark.parametrize(
    "spelling",
    ["muehlbach", "Mülhbach", "Mühlbach (Nord)", "79100 Mühlbach", "Mühlbach, Baden", "Stadt Mühlbach"],
)
def test_spellings_of_one_town_are_one_town(load, spelling):
    text = towns(*[("Mühlbach", 48.0)] * 3, (spelling, 48.01))
    imported = load(text)
    assert {record["locality"] for record in imported.records} == {"Mühlbach"}
    assert "locality" not in imported.town.ontology.informable
    assert load(text, onto=imported).changed == []


@pytest.mark.parametrize(("other", "lat"), [("Ballymore", 48.1), ("Ballymote (South)", 49), ("Ballymot", 49)])
def test_like_names_far_apart_are_two_towns(load, other, lat):
    assert load(towns(*[("Ballymote", 48)] * 9, (other, lat))).records[-1]["locality"] == other


@pytest.mark.parametrize(("lat", "town"), [(48.003, "Mühlbach"), (48.05, "Mühlbach am See")])
def test_a_longer_name_is_the_same_town_only_where_its_venues_stand_with_the_others(load, lat, town):
    rows = [*[("Mühlbach", 48.0)] * 3, *[("Ferne", 50.0)] * 20, ("Mühlbach am See", lat)]
    assert load(towns(*rows)).records[-1]["locality"] == town


def test_a_region_has_localities_and_no_compass_areas(load):
    rows = [("Capital", 48), ("Capital", 48.01), ("Far", 50), ("", 50.005), ("", 51), ("", 52)]
    records = load(towns(*rows)).records
    assert not any("area" in record for record in records)
    assert [record.get("locality") for record in records[:3]] == ["Capital", "Capital", "Far"]


def test_an_outlier_is_in_no_part_of_town(load):
    records = load(towns(*[("", 48 + n / 1000) for n in range(9)], ("", 49))).records
    assert ["area" in record for record in records] == [True] * 9 + [False]


def test_the_language_of_the_descriptions_is_noted_and_does_not_change_the_greeting(load):
    spanish = load("name,description\nA,Un museo con obras del siglo de oro y una tienda\n").town.ontology
    assert (spanish.language, spanish.languages[0]) == ("es", "en")
    assert load("name,description\nA,Tapas\n").town.ontology.language == "en"
