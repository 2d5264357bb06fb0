GUIDE = """name,address,phone,food
Bean,1 Mill Lane,0111 111,thai
Bean,2 High St,0111 111,
Inn,3 Quay,0333 333,greek
"""


def test_branches_stay_apart_and_importing_twice_changes_nothing(load):
    first = load(GUIDE)
    assert list(first.town.venues) == ["bean", "bean-2", "inn"]
    assert load(GUIDE, onto=first).changed == []


def test_namesakes_with_no_address_merge_only_when_nothing_differs(load):
    text = "name,food\nBean,thai\nBean,greek\nBEAN,Thai\n"
    first = load(text)
    assert [record["food"] for record in first.records] == ["thai", "greek"]
    assert load(text, onto=first).changed == []


def test_repeated_rows_fill_gaps_and_report_disagreements(load):
    imported = load("name,addr,phone,food\nA,1 Quay,0111 111,\nA,1 quay,0222 222,thai\n")
    assert imported.records == [
        {"id": "a", "name": "A", "addr": "1 Quay", "phone": "0111 111", "food": "thai"}
    ]
    assert "phone differs from the earlier row's: row 3" in imported.report


def test_a_second_import_updates_and_removes_nothing(load):
    second = load("name,phone\nInn,0444 444\nNew,0555 555\n", onto=load(GUIDE))
    assert second.named["Inn"] == {
        "id": "inn",
        "name": "Inn",
        "addr": "3 Quay",
        "phone": "0444 444",
        "food": "greek",
    }
    assert len(second.records) == 4


def test_a_blank_cell_clears_a_value_and_a_damaged_one_does_not(load):
    inn = load("name,phone,food\nInn,4.4E+11,\n", onto=load(GUIDE)).named["Inn"]
    assert (inn["phone"], inn.get("food")) == ("0333 333", None)


def test_a_venue_that_moves_is_known_by_its_phone(load):
    first = load(GUIDE)
    assert len(load("name,address,phone\nInn,9 Hill,0333 333\n", onto=first).records) == 3
    assert len(load("name,address,phone\nInn,9 Hill,0999 999\n", onto=first).records) == 4


def test_row_numbers_used_as_ids_do_not_make_two_venues_one(load):
    hotels, bars = "id,name\n1,Linden\n", "id,name\n1,Swan\n"
    for town in (load(hotels, bars), load(bars, onto=load(hotels))):
        assert {id_: venue.name for id_, venue in town.town.venues.items()} == {"1": "Linden", "swan": "Swan"}
        assert load(bars, hotels, onto=town).changed == []


def test_a_renamed_venue_keeps_its_id_and_its_old_name_goes(load):
    renamed = load("id,name,addr\n7,Anchor,3 Quay\n", onto=load("id,name,addr\n7,Ship,3 Quay\n"))
    assert list(renamed.town.venues) == ["7"]
    assert renamed.slots["name"].values == ("Anchor",)


def test_a_value_has_one_spelling(load):
    text = "name,area\nA,Reykjavík\nB,REYKJAVIK\nC,Reykjavík\n"
    first = load(text)
    assert {record["area"] for record in first.records} == set(first.slots["area"].values) == {"Reykjavík"}
    assert load(text, onto=first).changed == []


def test_a_place_that_is_mapped_twice_is_one_venue(load):
    def element(shape, number, name):
        tags = {"name": name, "tourism": "museum"}
        return {"type": shape, "id": number, "lat": 51.501, "lon": 0.101, "tags": tags}

    mapped = [
        element("node", 1, "Art & Craft"),
        element("way", 2, "Art and Craft"),
        element("way", 3, "Toys"),
    ]
    assert list(load({"elements": mapped}).named) == ["Art & Craft", "Toys"]


def test_a_sight_with_a_restaurant_is_first_what_its_name_says(load):
    records = load('name,type\nOak Distillery,"restaurant,tour"\nCurry Garden,"restaurant,tour"\n').records
    assert [record["type"][0] for record in records] == ["distillery", "restaurant"]
