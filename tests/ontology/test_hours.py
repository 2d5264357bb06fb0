import re
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.hours import parse_hours
from ontology.typed_hours import weekly_closures

MONDAY = date(2027, 3, 1)


def week(text, start=MONDAY):
    """Each day's openings, such as "9-17 | 9:30-12 14-18 | closed | ?"."""

    def day(periods):
        spans = (f"{a.hour}:{a:%M}-{b.hour}:{b:%M}".replace(":00", "") for a, b in periods or ())
        return "?" if periods is None else " ".join(spans) or "closed"

    hours = parse_hours(text)
    return hours and [day(hours.periods(start + timedelta(n))) for n in range(7)]


def at(day, clock):
    return datetime.fromisoformat(f"{MONDAY + timedelta(day)} {clock}")


WEEKDAYS = ["9-17"] * 5 + ["closed"] * 2
NOT_MONDAY = ["closed"] + ["10-17"] * 6
READINGS = {
    "Mo-Fr 09:00-17:00": WEEKDAYS,
    "Mo - Fr 9:00-17:00, Su off": WEEKDAYS,
    "Mon-Fri 9am-5pm, closed Sundays": WEEKDAYS,
    "9-5pm weekdays": WEEKDAYS,
    "Mon-Fri 0900-1700": WEEKDAYS,
    "Mo-Fr 9:00-5:00": WEEKDAYS,
    "Tue-Sun 10-5": NOT_MONDAY,
    "Daily 10-5 (closed Mondays), last entry 4pm": NOT_MONDAY,
    "Di-So 10-17 Uhr (letzter Einlass 16.30 Uhr)": NOT_MONDAY,
    "Mon-Fri 9-5.30, Sat 9-1": ["9-17:30"] * 5 + ["9-13", "closed"],
    "Weekends only 12-2.30, 6-10": ["closed"] * 5 + ["12-14:30 18-22"] * 2,
    "it opens from 09:00 a.m. to 5:00 p.m. from monday to friday": WEEKDAYS,
    "Horario: de lunes a viernes de 9 a 17 horas. Cerrado sábados, domingos y festivos.": WEEKDAYS,
    "Du lundi au vendredi de 9h à 17h": WEEKDAYS,
    "lun-ven dalle 9 alle 17": WEEKDAYS,
    "Mo-Su 10:00-17:00; Mo Closed": NOT_MONDAY,
    "MON-SUN 10:00-17:00, MON OFF": NOT_MONDAY,
    "Closed": ["closed"] * 7,
    "Di–So 10–17 Uhr": NOT_MONDAY,
    "Di.-So. 10.00-17.00 Uhr, Mo. Ruhetag": NOT_MONDAY,
    "10-17 Uhr, Montag geschlossen": NOT_MONDAY,
    "tous les jours sauf le lundi, 10h00-17h00": NOT_MONDAY,
    "Closed Mondays. Tue-Sun 10am-5pm": NOT_MONDAY,
    "Monday: Closed\nTuesday - Sunday: 10:00 AM – 5:00 PM": NOT_MONDAY,
    "daily 10.00-18.00": ["10-18"] * 7,
    "24 hours": ["0-0"] * 7,
    "24/7": ["0-0"] * 7,
    "todos los días de 10 a 24 horas": ["10-0"] * 7,
    "daily 9am - 12 noon": ["9-12"] * 7,
    "Mon-Fri 09:00-17:00, Sat - 2-5pm": ["9-17"] * 5 + ["14-17", "closed"],
    "Jun-Aug: Mo, We-Fr 10:00-18:00": ["closed"] * 7,
    "noon to midnight": ["12-0"] * 7,
    "Sat & Sun 12-2:30pm, 6-10pm": ["closed"] * 5 + ["12-14:30 18-22"] * 2,
    "daily 9am-5pm, Sun 11am-4pm": ["9-17"] * 6 + ["11-16"],
    "Fri-Mon 6pm-2am": ["18-2"] + ["closed"] * 3 + ["18-2"] * 3,
    "Oct to Mar: daily 10am-4pm; Apr to Sep: daily 10am-6pm": ["10-16"] * 7,
    "Mo-Su 09:00-18:00; 12:00-13:00 off": ["9-12 13-18"] * 7,
    "Mo 09:00-12:00; Mo 14:00-18:00": ["9-12 14-18"] + ["closed"] * 6,
    "Mo-Su 11:00-23:00, Sa 23:00-01:00": ["11-23"] * 5 + ["11-1", "11-23"],
    # What the text leaves open is not known, rather than open all day.
    "Mo-Fr": ["?"] * 5 + ["closed"] * 2,
    "Feb-Oct": ["?"] * 7,
    "Jun-Aug": ["closed"] * 7,
    "closed on Mondays": ["closed"] + ["?"] * 6,
    "Mo-Sa 09:00-17:00; Su 17:00+": ["9-17"] * 6 + ["?"],
    "sunrise-sunset": ["?"] * 7,
    'Mo-Sa 09:00-17:00; Su "by appointment"': ["9-17"] * 6 + ["?"],
    'Mo-Fr 09:00-17:00 || "ring the bell"': ["9-17"] * 5 + ["?"] * 2,
}
UNCLEAR = [
    "",
    "summer",
    '"temporarily closed"',
    "Fri-Sat 10-4",
    "daily 8-1",
    "Mon-Thu 11-8, Fri-Sat 11-2",
    "daily 10am-5pm, last entry 1 hour before",
    "daily 10am to last entry 4pm",
    "Mon-Sat 9am-5pm (Apr-Oct)",
    "daily 5-10",
    "Mon-Sat 10-12",
    "Mon-Thu 11-11, Fri 11-1",
    "Mon-Thu 6pm-1am, Fri 10-4",
    "Mon-Fri 7-11",
    "daily 8-10pm",
    "daily 10am-6pm, 24 Dec 10am-2pm",
    "daily 10am-6pm, closed 24-26 Dec",
    "daily 10am-6pm, closed 32 Dec",
    "Mon-Fri 09:00-17:00, Sat 2-5",
    "Mon-Fri 9am-late",
    "daily 25:00-26:00 h",
    "Sa-Do 10-18",  # Saturday to Thursday in German, and to Sunday in Spanish
    "Tue-Sat 9:30-15:00, Thu 17:00-20:00",
    "9am-5pm Mon-Fri, Sun closed",
    "9am-5pm, Mon-Fri, Sun closed",
    "9am-5pm Mon-Fri, Sat 10am-2pm",
    "daily 9am-5pm except during term",
    "daily 10am-6pm Apr-Sep, 10am-4pm Oct-Mar",
    "Mo-Fr 09:00-17:00; SH off",
    "viernes a las 10, 11 y 12 horas",
    "Mo 09:00-17:00; " * 100,
]


@pytest.mark.parametrize("text", READINGS)
def test_hours_are_read(text):
    assert week(text) == READINGS[text]


@pytest.mark.parametrize("text", UNCLEAR)
def test_unclear_text_is_not_guessed_at(text):
    assert parse_hours(text) is None


def test_a_late_night_belongs_to_the_day_on_which_it_starts():
    hours = parse_hours("Fr,Sa 18:00-02:00; Su 12:00-20:00")
    assert hours.periods(MONDAY + timedelta(5)) == [(at(5, "18:00"), at(6, "02:00"))]
    assert [hours.is_open(at(6, clock)) for clock in ("01:59", "02:00", "12:00")] == [True, False, True]
    assert hours.next_change(at(5, "23:00")) == at(6, "02:00")
    assert hours.next_change(at(6, "01:00")) == at(6, "02:00")
    assert hours.next_change(at(0, "09:00")) == at(4, "18:00")


def test_the_next_change_may_be_far_off_or_never():
    assert parse_hours("Jun-Aug 10:00-17:00").next_change(at(0, "12:00")) == datetime(2027, 6, 1, 10)
    assert parse_hours("Mo-Fr 00:00-24:00").next_change(at(0, "12:00")) == at(5, "00:00")
    assert parse_hours("24/7").next_change(at(0, "12:00")) is None
    assert parse_hours("Mo 09:00-17:00; Tu unknown").next_change(at(0, "18:00")) is None
    assert parse_hours("Mo 09:00-17:00; Tu unknown").next_change(at(0, "12:00")) == at(0, "17:00")


@pytest.mark.parametrize("text", ["Mo-Su 09:00-17:00; PH off", "täglich außer feiertags 9-17 Uhr"])
def test_public_holidays_follow_the_country(text):
    unity_day = datetime(2028, 10, 3, 12)
    assert [parse_hours(text, land).is_open(unity_day) for land in ("de", "FR", "ZZ")] == [False, True, True]


@pytest.mark.parametrize(
    "text",
    [
        "daily 10am-6pm, closed 1st of January and Dec 24 & 25",
        "10am-6pm every day except Christmas Eve, Christmas Day and New Year's Day",
        "täglich 10-18 Uhr; Heiligabend, 25. Dezember und Neujahr geschlossen",
        "Todos los días de 10 a 18 horas. Cerrado los días 1 de enero, 24 y 25 de diciembre",
        "tous les jours de 10h à 18h, fermé les 24 et 25 décembre et le 1er janvier",
    ],
)
def test_closed_dates(text):
    assert week(text, date(2027, 12, 23)) == ["10-18", "closed", "closed"] + ["10-18"] * 4
    assert week(text, date(2028, 1, 1))[:2] == ["closed", "10-18"]


@pytest.mark.parametrize(
    ("text", "closures"),
    [
        ("Martes a sábado de 10 a 14 horas Cerrado: todos los lunes, 1 de mayo y una fiesta local", "Mo off"),
        ("Di-Sa 10-17 Uhr. Sonntag und Montag geschlossen. Bitte klingeln", "Mo,Su off"),
        ("Tue-Sun 10am-5pm. Closed Mondays in winter", ""),
        ("Tue-Sun 10am-5pm. In winter closed Mondays", ""),
        ("Winter Tue-Sun 10am-4pm. Closed Mondays. Summer 10am-6pm", ""),
        ("Winter Tue-Sun 10am-4pm. Closed Mondays. Summer daily 10am-6pm", ""),
    ],
)
def test_only_a_plain_closure_is_taken_from_unread_text(text, closures):
    assert weekly_closures(text) == closures


PIECES = 'Mo|Fr|daily|Jan|PH|off|except|-|,|;|.| | |9|12|24|:30|09:00|48:00|am|pm|h|+|"|24/7|dusk'


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join))
def test_any_text_is_read_or_refused(text):
    if hours := parse_hours(text):
        assert all(start < end and hours.is_open(start) for start, end in hours.periods(MONDAY) or ())


def test_the_manuals_examples():
    read, unread, _ = (Path(__file__).parents[2] / "docs/hours.md").read_text(encoding="utf-8").split("\n## ")
    pairs = re.findall(r"^\| `(.*)` \| `(.*)` \|$", read, re.M)
    refused = re.findall("`(.*?)`", " ".join(re.findall(r"^\| (`.*?) \|", unread, re.M)))
    assert pairs
    assert refused
    for start in (MONDAY, date(2027, 6, 7), date(2027, 12, 20)):
        assert all(week(typed, start) == week(osm, start) is not None for typed, osm in pairs)
    assert not any(map(parse_hours, refused))
