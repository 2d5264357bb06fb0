import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.acts import Act
from ontology.errors import InvalidInputError
from ontology.notation import read_system, read_user, to_dstc, to_notation

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("inform(=dontcare)", "inform(this=dontcare)"),
        ("inform(food != thai)", "deny(food=thai)"),
        ("deny(food=thai, food=greek)", "deny(food=thai)|inform(food=greek)"),
        ("reqalts(area=north)", "reqalts()|inform(area=north)"),
        ('request(phone, name="the nirala")', "request(phone)|inform(name=the nirala)"),
        ("  INFORM ( Food =  asian   oriental ) | Bye( )", "inform(food=asian oriental)|bye()"),
        ('inform(name="bella italia, the mill")', 'inform(name="bella italia, the mill")'),
        ("null()", "null()"),
        ([{"act": "request", "slots": [["slot", "phone"]]}], "request(phone)"),
        ([{"act": "inform", "slots": [["this", "dontcare"]]}], "inform(this=dontcare)"),
    ],
)
def test_spellings_of_user_acts(written, meant):
    assert to_notation(read_user(written)) == meant


@pytest.mark.parametrize(
    "written",
    ["", "inform", "inform(food=thai", "inform(a=b=c)", "bye()|", "bye() bye()", 'inform(a="b)', "((("],
)
def test_notation_that_does_not_parse_is_refused_with_its_position(written):
    with pytest.raises(InvalidInputError, match="at character"):
        read_user(written)


def test_system_acts_have_the_slots_of_the_corpora():
    acts = read_system(
        "request(food)|offer(name=x, area=north)|canthelp(food=welsh, area=north)"
        "|canthelp.missing_slot_value(slot=phone, name=x)"
    )
    assert [(act["act"], act["slots"]) for act in to_dstc(acts)] == [
        ("request", [["slot", "food"]]),
        ("offer", [["name", "x"]]),
        ("inform", [["area", "north"]]),
        ("canthelp", [["food", "welsh"], ["area", "north"]]),
        ("canthelp.missing_slot_value", [["slot", "phone"], ["name", "x"]]),
    ]


@quick
@given(st.text('ab ,()=|"\\!é', min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_value_survives_both_notations(value):
    acts = (Act("offer", "name", value), Act("canthelp.missing_slot_value", "phone", value))
    assert read_system(to_notation(acts)) == read_system(to_dstc(acts)) == acts
