"""Replies that are true either way, but that an office would publish in only one."""

import pytest

from buds import Conversation, open_guide

HOTELS = "impl-conf(type=hotel)|inform(count=9)"
A, B, C = (f"offer(name={name})|inform(type=hotel)" for name in "ABC")


@pytest.fixture(scope="module")
def guide():
    return open_guide(decoder="grammar")


@pytest.mark.parametrize(
    ("wishes", "thing"),
    [
        ("", "a restaurant that serves Thai food and allows dogs"),
        (", area=east", "a restaurant in the east of town that serves Thai food and allows dogs"),
        (
            ", area=east, hasparking=true",
            "a restaurant in the east of town, with parking, that serves Thai food and allows dogs",
        ),
    ],
)
def test_a_clause_belongs_to_the_venue(say, wishes, thing):
    assert say(f"impl-conf(food=thai, dogsallowed=true{wishes})").text == f"All right, {thing}."


@pytest.mark.parametrize(
    ("acts", "text"),
    [
        (
            f"{HOTELS}|{A}|inform(stars=4)|{B}|{C}",
            "I know 9 hotels. A has 4 stars. I can also suggest B and C.",
        ),
        (f"{HOTELS}|{A}|{B}|{C}|inform(stars=4)", "I know 9 hotels. I can suggest A and B. C has 4 stars."),
        (f"{A}|{B}|offer(name=C)|inform(type=park)", "A and B are hotels. C is a park."),
    ],
)
def test_a_list_keeps_its_order_and_does_not_repeat_the_kind(say, acts, text):
    assert say(acts, occasion="list").text == text


def test_a_count_adds_up_its_kinds(say):
    said = say("impl-conf(type=restaurant, type=bar, food=thai, food=greek)|inform(count=7)")
    assert said.text == "I know 7 restaurants and bars serving Thai or Greek food."


@pytest.mark.parametrize(
    ("opening", "text"),
    [
        (
            "state=closed, day=today, state=closed, day=tomorrow, next_day=monday, next_time=09:00",
            "A is closed today and tomorrow. It opens again on Monday at 9 am.",
        ),
        (
            "day=saturday, periods=10:00-17:00, day=sunday, periods=10:00-17:00",
            "A is open from 10 am to 5 pm on Saturday and Sunday.",
        ),
        (
            "day=saturday, periods=10:00-17:00, day=sunday, periods=11:00-16:00",
            "A is open from 10 am to 5 pm on Saturday. It is open from 11 am to 4 pm on Sunday.",
        ),
        (
            "day=saturday, periods=10:00-17:00, state=closed, day=sunday",
            "A is open from 10 am to 5 pm on Saturday. It is closed on Sunday.",
        ),
    ],
)
def test_days_with_the_same_hours_share_a_sentence(say, opening, text):
    assert say(f"offer(name=A)|opening({opening})").text == text


@pytest.mark.parametrize(
    ("name", "article"),
    [
        *((name, "the ") for name in ("National Portrait Gallery", "Design Museum", "Museum of London")),
        *((name, "") for name in ("Melbourne Museum", "Museum Tavern", "Royal Oak", "The Museum of Art")),
    ],
)
def test_only_an_institution_takes_the_article(say, name, article):
    assert say(f"offer(name={name})").text == f"I can suggest {article}{name}."


def test_a_kind_that_ends_the_name_is_not_said_again(say):
    assert say("offer(name=Dunloe Castle)|inform(type=castle, locality=Kerry)").text == (
        "Dunloe Castle is in Kerry."
    )


def test_a_sights_price_is_its_admission_and_stands_beside_the_no(guide):
    call = Conversation(guide)
    call.say("Wrenbury Castle")
    assert call.say("what is the address and is it cheap")["text"] == (
        "No. Admission to Wrenbury Castle is moderately priced. It is at 1 Castle Hill."
    )
