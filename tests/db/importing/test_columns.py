import pytest

from ontology.errors import BadFileError


@pytest.mark.parametrize(
    "heading", ["Trading name", "Nom du musée", "Betriebsname", "FacilityName", "Food stall name", "Museum"]
)
def test_usual_headings_for_names(load, heading):
    assert list(load(f"Owner name,Street name,{heading}\nAda,Mill Lane,The Mill\n").named) == ["The Mill"]


@pytest.mark.parametrize(
    ("text", "field", "value", "remark"),
    [
        ("Old name,New name\nThe Ship,The Anchor", "name", "The Anchor", '"New name" rather than "Old name"'),
        ("Name,Type,Category\nA,Point,Hotel\nB,Point,Pub", "type", "hotel", '"Category" rather than "Type"'),
        (
            "Name,Tel,Phone\nA,0111 111,\nB,0222 222,0222 999",
            "phone",
            "0111 111",
            '"Tel" rather than "Phone"',
        ),
        ("Name,Notes,Description\nA,Ring Jo,Fine views", "comment", "Fine views", 'rather than "Notes"'),
    ],
)
def test_of_two_columns_the_better_is_chosen_and_reported(load, text, field, value, remark):
    imported = load(text + "\n")
    assert imported.records[0][field] == value
    assert remark in imported.report


def test_a_heading_for_names_yields_if_its_cells_repeat(load):
    rows = "".join(f"Wells,Inn {n}\n" for n in range(3))
    assert list(load("placename,documentName\n" + rows).named) == ["Inn 0", "Inn 1", "Inn 2"]


def test_an_empty_column_of_names_is_not_made_up_for(load):
    with pytest.raises(BadFileError, match='"Name", is empty'):
        load("Name,Blurb,Phone\n,Fine views,01632 960001\n")


def test_a_map_overrides_the_choice(load):
    assert list(load("Old name,New name\nShip,Anchor\n", mapped={"name": "old NAME"}).named) == ["Ship"]


def test_under_unknown_headings_the_cells_tell_the_columns(load):
    imported = load(
        "Sorszám;Megnevezés;Hívószám;Honlap;Irányítószám;Nyitva;Hosszúság;Szélesség;Bevétel\n"
        "1;Kék Duna;+36 1 000 0001;www.kek.example;1051;H-P 9:00-17:00;-21,9412;64,1466;125000\n"
        "2;Öreg Tölgy;06 1 000 0002;https://tolgy.example;1067;10.00–22.00;-21,9301;64,1402;98000\n"
    )
    assert (
        imported.records[0].items()
        >= {
            "name": "Kék Duna",
            "phone": "+36 1 000 0001",
            "website": "www.kek.example",
            "postcode": "1051",
            "hours": "H-P 9:00-17:00",
            "lat": 64.1466,
            "lon": -21.9412,
        }.items()
    )
    assert 'going by its cells "Megnevezés" holds the names' in imported.report
    assert "columns left out: Sorszám, Bevétel" in imported.report


@pytest.mark.parametrize(
    "text", ["Rhif;Enw\n1;Y Llong\n2;Y Felin\n", "Swan,pub,01632 960001\nCrown,hotel,01632 960002\n"]
)
def test_names_are_not_guessed_where_nothing_else_is_known_or_there_is_no_header(load, text):
    with pytest.raises(BadFileError, match=r'add a header row.*--map "name='):
        load(text)


@pytest.mark.parametrize(
    ("heading", "cell", "field"),
    [
        ("Unterkunftsart", "Pension", "type"),
        ("Kurzbeschreibung", "Am See.", "comment"),
        ("OEFFNUNGSZEITEN", "täglich", "hours"),
        ("telnr", "0301234567", "phone"),
        ("stadtteilname", "Mitte", "area"),
        ("contactTelephoneNumber", "01632960001", "phone"),
        ("cod_postal", "01001", "postcode"),
        ("联系电话", "02800000001", "phone"),
        ("详细地址", "一号路", "addr"),
        ("websiteUrl", "inn.example", "website"),
    ],
)
def test_a_compound_heading_is_split(load, heading, cell, field):
    assert load(f"name,{heading}\nA,{cell}\n").records[0].keys() == {"id", "name", field}


def test_numbered_columns_and_those_of_the_weekdays_make_one_field(load):
    [inn] = load(
        "Name,Cuisine 1,Cuisine 2,Address 1,Address 2,Tue,Mon,Sun\n"
        "Inn,Thai,Greek,Unit 2,4 Corn St,09:00-17:00,10:00-16:00,closed\n"
    ).records
    assert (inn["food"], inn["addr"]) == (("thai", "greek"), "Unit 2, 4 Corn St")
    assert inn["hours"] == "Mo 10:00-16:00; Tu 09:00-17:00; Su closed"


def test_a_column_for_each_language_is_kept(load):
    imported = load("name,description_de,Description (EN)\nA,Am See.,By the lake.\nB,Ruhig.,\n")
    first, second = imported.town.rows
    assert [first.in_language("comment", code) for code in ("en", "de", "fr")] == [
        "By the lake.",
        "Am See.",
        None,
    ]
    assert (second.fields["comment"], second.in_language("comment", "en")) == ("Ruhig.", None)
    assert list(imported.slots) == ["name", "comment"]


@pytest.mark.parametrize("headings", ["Our pick,Closed", "Recommended,Status", "Empfohlen,Geschlossen"])
def test_picks_and_closed_venues_are_marked_and_not_searched_by(load, headings):
    shut, trading = ("Permanently closed", "Open") if "Status" in headings else ("yes", "no")
    imported = load(f"Name,{headings}\nA,x,{trading}\nB,,{shut}\n")
    assert [(r.get("pick"), r["closed"]) for r in imported.records] == [("true", "false"), (None, "true")]
    assert list(imported.town.ontology.informable) == ["name"]


def test_a_closing_day_does_not_close_a_venue(load):
    assert "closed" not in load("Name,Closed\nA,Mondays\n").slots


def test_a_map_can_leave_a_field_out_but_not_name_a_missing_column(load):
    assert "phone" not in load("name,tel\nA,123456\n", mapped={"phone": ""}).slots
    with pytest.raises(BadFileError, match="the columns are: name, tel"):
        load("name,tel\nA,123456\n", mapped={"phone": "fone"})


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("Location", '"52.5, -1.5"', {"lat": 52.5, "lon": -1.5}),
        ("Location", "POINT (-1.5 52.5)", {"lat": 52.5, "lon": -1.5}),
        ("Location", "9 Wharf Road", {"addr": "9 Wharf Road"}),
        ("Lat,Lon", "52°30'N,1°30'W", {"lat": 52.5, "lon": -1.5}),
        ("Lat,Lon", "52.5,(1.5)", {"lat": 52.5, "lon": -1.5}),
        ("Lat,Lon", "52.5,1.5-", {"lat": 52.5, "lon": -1.5}),
        ("Lat,Lon", "N 52.5,W1.5", {"lat": 52.5, "lon": -1.5}),
        ("Location", '"−52.5, −1.5"', {"lat": -52.5, "lon": -1.5}),
        ("Location", '"52.5, 1.5-"', {"lat": 52.5, "lon": -1.5}),
        ("Location", '"(52.5, -1.5, 80.0)"', {"lat": 52.5, "lon": -1.5}),
        ("Location", '"Km 12.5, 52.5, -1.5"', {"lat": 52.5, "lon": -1.5}),
        ("Location", '"52,5; -1,5"', {"lat": 52.5, "lon": -1.5}),
        ("Location", '"S 52.5, W 1.5"', {"lat": -52.5, "lon": -1.5}),
        ("Location", "52°30′00″N 1°30′00″W", {"lat": 52.5, "lon": -1.5}),
        ("Geometry", "POINT Z (-1.5 52.5 80.0)", {"lat": 52.5, "lon": -1.5}),
        ("Geometry", '"POLYGON ((-1 52, -2.0 53.0, -1.0 52.0))"', {"lat": 52.5, "lon": -1.5}),
        ("Geometry", '"{""coordinates"": [-1.5, 52.5]}"', {"lat": 52.5, "lon": -1.5}),
        ("X,Y", "-1.5,52.5", {"lat": 52.5, "lon": -1.5}),
        ("Price", "££", {"pricerange": "moderate"}),
        ("Price", "5 pounds", {"price": "5 pounds"}),
        ("Stars", "★★★", {"stars": "3"}),
        ("Stars", "4 étoiles", {"stars": "4"}),
        ("Garden", "Oui", {"garden": "true"}),
        ("Wi-Fi (Y/N)", "Y", {"hasinternet": "true"}),
        ("Wheelchair friendly?", "N", {"wheelchair": "false"}),
        ("District name", "Quay", {"area": "Quay"}),
        ("Contact", "01632 960001", {"phone": "01632 960001"}),
        ("Amenity,Cuisine", "Wine bar,Tapas", {"type": ("wine bar", "bar")}),
        ("Shape Area,District", "10432.5,7", {"area": "7"}),
        ("Food", "Yes", {"food_info": "true"}),
        ("Street,House number", "Mill Lane,4", {"addr": "4 Mill Lane"}),
        ("Straße,Hausnummer", "Marktplatz,4", {"addr": "Marktplatz 4"}),
        ("Phone", "020 7946 0001 / 020 7946 0002", {"phone": ("020 7946 0001", "020 7946 0002")}),
        ("Phone", "'+44 20 7946 0001", {"phone": "+44 20 7946 0001"}),
        ("GEO_X,GEO_Y", "9.19,45.46", {"lat": 45.46, "lon": 9.19}),
        ("latitudelongitude", '"52.5,-1.5"', {"lat": 52.5, "lon": -1.5}),
        ("Straatnaam,Huisnr", "Kade,4a", {"addr": "Kade 4a"}),
        ("Tipologia,Categoria", "Albergo,3 stelle", {"type": "hotel", "stars": "3"}),
        ("Betriebsstatus", "Geschlossen", {"closed": "true"}),
        ("District", "https://data.example/Distrito/CiudadLineal", {"area": "Ciudad Lineal"}),
        ("Tipo", "/contenido/Museos", {"type": "museum"}),
    ],
)
def test_cells_decide_what_a_column_holds(load, heading, cell, expected):
    assert load(f"name,{heading}\nA,{cell}\n").named["A"].items() >= expected.items()


def test_grid_references_and_clerical_columns_are_left_out(load):
    imported = load("name,X,Y,Block ID\nA,440254,4474494,11\n")
    assert imported.records == [{"id": "a", "name": "A"}]
    assert "columns left out: X, Y, Block ID" in imported.report


@pytest.mark.parametrize(
    ("heading", "cell", "reason"),
    [
        ("phone", "353833000000", "rounded by a spreadsheet"),
        ("phone", "3.53833E+11", "rounded by a spreadsheet"),
        ("phone", "-7946", "not a phone number"),
        ("phone", "2024-01-02", "not a phone number"),
        ("address", "#REF!", "spreadsheet error"),
        ("address", "Stra\ufffde 4", "wrong encoding"),
        ("comment", "x" * 10_001, "longer than"),
        ("lat,lon", "1.5W,52.5N", "not a latitude"),
        ("lat,lon", "(52.5,1.5)", "not a latitude"),
        ("geometry", "POINT (440254.5 4474494.5)", "out of range"),
        ("lat,lon", "0,0", "out of range"),
        ("lat,lon", "144.9,-37.8", "out of range"),
    ],
    ids=lambda value: value[:20],
)
def test_damaged_values_are_reported_and_never_stored(load, heading, cell, reason):
    imported = load(f"name,{heading}\nA,{cell}\n")
    assert imported.records == [{"id": "a", "name": "A"}]
    assert any(reason in line and line.endswith("row 2") for line in imported.report.splitlines())


def test_a_point_that_cannot_be_read_is_reported_and_a_blank_one_is_not(load):
    report = load("name,location\nA,52.5 -1.5\nB,52.5 by 1.5\nC,\nD,N/A\n").report
    assert "distrusted 1 whose coordinates are not a latitude and a longitude: row 3" in report


def test_a_house_number_with_no_street_is_reported_as_left_out(load):
    assert "columns left out: House number" in load("name,Address,House number\nA,Mill Lane,4\n").report


def test_a_phone_that_lost_its_first_zero_is_distrusted(load):
    imported = load("name,phone\nA,01632 960001\nB,01632 960002\nC,1632960003\n")
    assert [record.get("phone") for record in imported.records] == ["01632 960001", "01632 960002", None]


CENSUS = "Year,Name,Town\n2021,A,Ely\n2022,A,Ely\n2021,B,Diss\n2022,B,Diss\n2021,Closed,Ely\n"


def test_a_yearly_census_keeps_its_latest_year(load):
    assert list(load(CENSUS).named) == ["A", "B"]
    assert list(load("Year,Name\n1890,A\n1920,B\n").named) == ["A", "B"]


def test_where_keeps_only_some_rows(load):
    assert list(load(CENSUS, where={"year": ["2021"], "locality": ["ELY"]}).named) == ["A", "Closed"]
    with pytest.raises(BadFileError, match="whose Town is not Leek"):
        load(CENSUS, where={"town": ["Leek"]})


def test_the_type_comes_from_the_option_or_else_the_file_name(load, save):
    file = save("name\nA\n", "leek-hotels.csv")
    assert load(file).named["A"]["type"] == load(file).town.ontology.noun == "hotel"
    assert load(file, type="Hostels").named["A"]["type"] == "hostel"


def test_sums_among_price_bands_are_prices(load):
    named = load("Name,Price range\nRoma,££\nWool Museum,£6\nAbbey,Free\nZoo,£22 (children £10)\n").named
    assert [named[name].get("pricerange") for name in named] == ["moderate", None, "free", None]
    assert [named[name].get("price") for name in named] == [None, "£6", None, "£22 (children £10)"]
