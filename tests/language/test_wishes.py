"""Whether a sentence meets a wish."""

import pytest

from language.answers.wishes import read_wish, sentences, statements


def quote(wish, text, name="The Garden Inn"):
    return read_wish(wish).quote(sentences(text), name)


@pytest.mark.parametrize(
    ("wish", "sentence"),
    [
        ("garden", "An inn on St. Ann's Hill, with a walled garden and no stairs."),
        ("pets", "Dogs are welcome, but no smoking."),
        ("good for a rainy day", "Ideal when it rains."),
        ("Garten", "Une auberge avec un grand jardin, sans ascenseur."),
        ("perros", "Hunde sind willkommen."),
        ("chimenea", "No television, but a fireplace in every room."),
        ("no stairs", "There are no steps anywhere."),
        ("senza glutine", "Gluten-free cakes every day."),
        ("free parking", "Parking is free for guests."),
        ("skittle alley", "The skittle alley is at the back."),
        ("near the beach", "Right opposite the beach."),
    ],
)
def test_a_sentence_that_meets_the_wish_is_quoted_alone(wish, sentence):
    assert quote(wish, f"Built in 1820. {sentence} Ring ahead.") == sentence


@pytest.mark.parametrize(
    "text",
    [
        "No pets.",
        "Sorry, we don't take dogs.",
        "Pets, bikes and prams are not allowed.",
        "No smoking, pets or parties.",
        "Pets: no",
        "A pet-free house.",
        "Dogs are forbidden.",
        "Keine Haustiere.",
        "Hunde sind leider nicht erlaubt.",
        "No se admiten mascotas.",
        "Los perros, por desgracia, no se admiten.",
        "Les chiens ne sont pas admis.",
        "Chiens interdits.",
        "I cani non sono ammessi.",
        "Vietato ai cani.",
        "Dogs are welcome. Pets are not allowed.",
    ],
)
def test_a_denial_is_no_match_in_any_language(text):
    assert quote("pets", text) is None


@pytest.mark.parametrize(
    ("wish", "text"),
    [
        ("garden", "The Garden Inn has six rooms."),
        ("garden", "Opposite the botanic garden."),
        ("garden", "With a sunny terrace."),
        ("no stairs", "No pets, and the stairs are steep."),
        ("gluten free", "We do not have gluten-free dishes."),
        ("free parking", "Parking costs 5 pounds."),
        ("indoor pool", "An outdoor pool."),
        ("sea view", "Fish fresh from the sea. A view of the car park."),
        ("under 10 pounds", "Rooms from 100 pounds."),
    ],
)
def test_something_near_the_wish_is_no_match(wish, text):
    assert quote(wish, text) is None


def test_a_plain_yes_says_what_its_question_asks():
    wish = read_wish("pets")
    assert wish.quote(statements(["Can I bring my dog?"], "Yes."), "Inn") == "Can I bring my dog? Yes."
    assert wish.quote(statements(["Can I bring my dog?"], "No."), "Inn") is None


@pytest.mark.parametrize(
    ("wish", "sentence"),
    [
        ("a pool table", "A hotel with an indoor pool."),
        ("open air", "A room with an open kitchen."),
        ("free", "Free guided tours for groups."),
        ("children", "An authentic kind of cooking."),
        ("a sea view", "A view of the square, and fish fresh from the sea."),
    ],
)
def test_a_sentence_that_only_shares_words_with_a_wish_is_not_quoted(wish, sentence):
    assert read_wish(wish).quote([sentence], "Zed") is None
