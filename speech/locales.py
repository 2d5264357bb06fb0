"""The few words of each language that the voice needs, from locales/*/voice.toml."""

from importlib.resources import files

import msgspec

from ontology.schema import LANGUAGES


class Words(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # A question ends Whisper's prompt, so that it writes a sentence rather than going on with the list. It is
    # not the guide's own, since in noise Whisper repeats it, and it would be taken for the visitor's words.
    prompt: str = ""
    courtesies: tuple[str, ...] = ()  # these close the turn after another word: "a hotel, please"
    farewells: tuple[str, ...] = ()  # these close it anyway
    phrase_openers: tuple[str, ...] = ()  # a long sentence of the guide's may be cut before one
    dangling: frozenset[str] = frozenset()  # a sentence rarely ends with one
    awaits_noun: str = ""  # a regular expression for the last three words: "a really cheap"
    # A question that starts with one of the first may end with one of the second: "What area is it in?"
    question_words: frozenset[str] = frozenset()
    stranded: frozenset[str] = frozenset()


LOCALES: dict[str, Words] = {
    code: msgspec.toml.decode(
        files("language").joinpath(f"locales/{code}/voice.toml").read_bytes(), type=Words
    )
    for code in LANGUAGES
}


def words_in(language: str) -> Words:
    """Whisper knows more languages than the guide, and those have none."""
    return LOCALES.get(language, Words())
