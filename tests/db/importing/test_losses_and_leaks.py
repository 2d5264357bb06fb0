"""Nothing is lost in silence, and nothing that is the office's own reaches a visitor."""

import io

import pytest
from openpyxl import Workbook

from ontology.errors import BadFileError

HEADER = "name,type,area,comment\n"
STORED = "name,type,address,phone\nA Inn,hotel,1 Quay,0111 111\nB Bar,bar,2 Quay,0222 222\n"


@pytest.mark.parametrize(
    "rows",
    [
        'A Inn,hotel,north,"Best in town\nB Bar,bar\nC Cafe,cafe,south,Nice\n',
        'A Inn,hotel,north,"Best in town\nB Bar\n',
        'A Inn,hotel,north,"Best in town\nB Bar,bar\nC Cafe,cafe,south,"Nice, too"\n',
        'A Inn,hotel,north,"Best in town\nB Bar,bar\nC Cafe,cafe,south,Pizzas of 12"\n',
        '"A Inn,hotel,north\nB Bar,bar,south,""\nC Cafe,cafe\n',
    ],
)
def test_a_stray_quote_is_refused(load, rows):
    with pytest.raises(BadFileError, match="row 2 opens a quote"):
        load(HEADER + rows)


@pytest.mark.parametrize(
    "comment", ["Rooms, meals\nand a bar, open late", 'A ""fine"" view.\n\nPark behind.']
)
def test_a_cell_may_still_have_several_lines(load, comment):
    assert list(load(f'{HEADER}A Inn,hotel,north,"{comment}" \nB Bar,bar,south,\n').named) == [
        "A Inn",
        "B Bar",
    ]


@pytest.mark.parametrize("quoted", [False, True])
def test_wherever_the_last_line_is_cut_the_stored_venue_stays_whole(load, quoted):
    text = STORED.replace("2 Quay", '"2 Quay, Wells"') if quoted else STORED
    first = load(text)
    for end in range(text.index("B Bar") + 1, len(text) - 1):
        again = load(text[:end], onto=first)
        assert again.records == first.records
        assert "cut off" in again.report or "distrusted" in again.report


def test_a_short_row_clears_nothing(load):
    first = load(STORED)
    assert load("name,type,address,phone\nA Inn,hotel\nB Bar,ba\n", onto=first).records == first.records


def test_hidden_rows_columns_and_sheets_are_left_out_and_reported(load):
    book, out = Workbook(), io.BytesIO()
    sheet = book.active
    sheet.append(["Name", "Phone", "Description", "Cuisine", "Address"])
    for name in ("Alpha Inn", "Gone Inn", "Flat Inn", "Beta Inn"):
        sheet.append([name, "0111 111", "Slow to pay", "Thai", "1 Quay"])
    sheet.row_dimensions.group(3, 4, hidden=True)
    sheet.column_dimensions.group("C", "D", hidden=True)
    for title, state in (("Drafts", "hidden"), ("Staff", "visible")):
        other = book.create_sheet(title)
        other.sheet_state = state
        other.append(["Name", "Phone"])
        other.append(["Somebody", "0999 999"])
    book.save(out)
    imported = load(out.getvalue())
    assert list(imported.named) == ["Alpha Inn", "Beta Inn"]
    assert list(imported.slots) == ["name", "phone", "addr"]
    for remark in (
        "2 that are hidden: rows 3-4",
        "hidden column 3 (Description)",
        "hidden sheet Drafts",
        "private",
    ):
        assert remark in imported.report


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Internal notes", "Slow"),
        ("Notes for Jo", "Slow"),
        ("Notes", "Owes us 400"),
        ("Interne Bemerkung", "Langsam"),
        ("Password", "hunter2"),
        ("Wifi password", "hunter2"),
        ("Owner's mobile", "07700 900001"),
        ("Contact name", "Jo"),
        ("Billing address", "9 High St"),
        ("Manager email", "jo@inn.example"),
        ("Fault description", "Mice"),
        ("Room revenue", "high"),
        ("Blacklisted", "yes"),
        ("Has paid", "no"),
        ("Checked", "yes"),
        ("Sponsor", "yes"),
        ("Rude", "yes"),
        ("Chase up", "yes"),
        ("Problem", "no"),
        ("No reply", "yes"),
        ("Zqx", "0"),
        ("Side door", "4471"),
        ("Zqx", "anything"),
        ("Fax", "01632 960009"),
        ("Photo", "https://inn.example/a"),
    ],
)
def test_a_column_that_is_not_plainly_public_is_left_out_unless_it_is_asked_for(load, heading, cell):
    text = f"Name,{heading}\nA,{cell}\n"
    for content in (text, {"venues": [{"name": "A", heading: cell}]}):
        imported = load(content)
        assert imported.records == [{"id": "a", "name": "A"}]
        assert any("left out" in line and heading in line for line in imported.report.splitlines())
    assert "fact" in load(text, mapped={"fact": heading}).named["A"]


@pytest.mark.parametrize(
    ("heading", "cell", "slot"),
    [
        ("Meals served", "Lunch", "meals_served"),
        ("goodformeal", "Lunch", "goodformeal"),
        ("Private parking", "yes", "hasparking"),
        ("Parking fee", "no", "parking_fee"),
        ("Kitchen closed", "yes", "kitchen_closed"),
        ("Horses welcome", "yes", "horses_welcome"),
        ("Vegan", "x", "vegan"),
        ("ada_compliant", "yes", "wheelchair"),
        ("Step-free", "no", "wheelchair"),
        ("dogs_ok", "yes", "dogsallowed"),
        ("Pet friendly", "yes", "dogsallowed"),
        ("No dogs", "yes", "no_dogs"),
        ("Hot tub", "yes", "hot_tub"),
        ("Happy hour", "17:00-19:00", "happy_hour"),
        ("Number of rooms", "12", "number_of_rooms"),
        ("Room type", "Double", "room_type"),
        ("Notes", "Fine views", "comment"),
    ],
)
def test_a_plainly_public_fact_is_kept(load, heading, cell, slot):
    assert list(load(f"Name,{heading}\nA,{cell}\n").records[0]) == ["id", "name", slot]


@pytest.mark.parametrize("heading", ["Side door", "Industry code"])
def test_bare_numbers_are_no_postcodes_without_a_further_sign(load, heading):
    assert "postcode" not in load(f"Name,Address,{heading}\nA,1 Quay,4471\nB,2 Quay,4492\n").slots


def test_the_report_ends_with_what_the_guide_cannot_do(load):
    *_, addresses, _, _, _, unused = load("Name,Type,Cyfeiriad\nA,pub,Y Cei\n").report.splitlines()
    assert addresses.startswith("No addresses were found") and '--map "addr=' in addresses
    assert "not used: Cyfeiriad" in unused and '--map "cyfeiriad=Cyfeiriad"' in unused


@pytest.mark.parametrize("heading", ["Address", "Phone", "Type"])
def test_a_row_for_each_attribute_makes_one_venue_with_them_all(load, heading):
    same = {"Address": "1 Quay", "Phone": "0111 111", "Type": "cafe"}[heading]
    rows = [f"Bean,{same},{meal},{hours}" for meal, hours in (("Lunch", ""), ("Dinner", ""), ("lunch", ""))]
    [bean] = load("\n".join([f"Name,{heading},Meal,Hours", *rows, ""])).records
    assert bean["meal"] == ("Lunch", "Dinner")


def test_a_row_for_each_day_gives_the_weeks_hours(load):
    [bean] = load("Name,Address,Hours\nBean,1 Quay,Mon 9-17\nBean,1 Quay,Tue 9-12\n").records
    assert bean["hours"] == ("Mon 9-17", "Tue 9-12")


def test_every_searchable_slot_keeps_a_venues_second_value(load):
    text = (
        "Name,Phone,Area,Price range,Meals\n"
        'A,0111 111,north; centre,cheap/moderate,"lunch, dinner"\n'
        "B,0222 222,Stoke and Ash,£-££,lunch\n"
        "C,0333 333,north,cheap,dinner\n"
        "D,0444 444,north,cheap,lunch\n"
        "D,0444 444,north,expensive,brunch\n"
    )
    imported = load(text)
    assert [(r["area"], r["pricerange"], r["meals"]) for r in imported.records] == [
        (("north", "centre"), ("cheap", "moderate"), ("lunch", "dinner")),
        ("Stoke and Ash", ("cheap", "moderate"), "lunch"),
        ("north", "cheap", "dinner"),
        ("north", ("cheap", "expensive"), ("lunch", "brunch")),
    ]
    assert load(text, onto=imported).changed == []
