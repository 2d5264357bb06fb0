import pytest

from ontology.errors import BadFileError


@pytest.mark.parametrize(
    "heading", ["Trading name", "Nom du musée", "Betriebsname", "FacilityName", "Food stall name", "Museum"]
)
def test_usual_headings_for_names(load, heading):
    assert list(load(f"Owner name,Street name,{heading}\nAda,Mill Lane,The Mill\n").named) == ["The Mill"]


def test_an_ambiguous_file_shows_the_map_that_settles_it(load):
    text = "Old name,New name,area\nThe Ship,The Anchor,north\n"
    with pytest.raises(BadFileError, match=r'"Old name" \(column 1\) or "New name".*--map "name=Old name"'):
        load(text)
    assert list(load(text, mapped={"name": "new NAME"}).named) == ["The Anchor"]


def test_unknown_headings_ask_for_a_map(load):
    text = "Rhif;Enw;Bwyd\n1;Y Llong;Thai\n2;Y Felin;Thai\n"
    with pytest.raises(BadFileError, match='--map "name=Enw"'):
        load(text)
    assert load(text, mapped={"name": "Enw", "cuisine": "Bwyd"}).named["Y Llong"]["food"] == "thai"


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
        ("Amenity,Cuisine", "Wine bar,Tapas", {"type": "wine bar"}),
        ("Shape Area,District", "10432.5,7", {"area": "7"}),
        ("Food", "Yes", {"food_info": "true"}),
        ("Permit", "0123456789", {"permit": "0123456789"}),
        ("Count", "7", {"count_info": "7"}),
        ("Street,House number", "Mill Lane,4", {"addr": "4 Mill Lane"}),
        ("Straße,Hausnummer", "Marktplatz,4", {"addr": "Marktplatz 4"}),
        ("Phone", "020 7946 0001 / 020 7946 0002", {"phone": ("020 7946 0001", "020 7946 0002")}),
        ("Phone", "'+44 20 7946 0001", {"phone": "+44 20 7946 0001"}),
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
