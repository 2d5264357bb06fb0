"""The TwiML that tells Twilio what to do with a call."""

from itertools import accumulate
from xml.etree.ElementTree import Element, SubElement, tostring

from babel.core import get_global

from db.town import Town
from dialogue.reply import Reply
from speech.hints import TownHints

HINT_CHARACTERS = 1500

HANG_UP = b'<?xml version="1.0" encoding="UTF-8"?><Response><Hangup/></Response>'


def with_country(language: str) -> str:
    """Twilio names a language with a country. But for English, it is the one that CLDR finds likeliest."""
    return "en-GB" if language == "en" else f"{language}-{get_global('likely_subtags')[language][-2:]}"


def connect(town: Town, reply: Reply, relay: str, action: str, language: str | None) -> bytes:
    """Say `reply`, relay the call to the websocket at `relay`, and ask `action` what to do when that ends.

    With a `language` the call keeps to it. Without, the recogniser listens for any.
    """
    languages = [language] if language else town.ontology.languages
    attributes = {
        "url": relay,
        "welcomeGreeting": _printable(reply["speech"]),
        "language": with_country(reply["language"]),
        "hints": _hints(town, reply),
        "interruptible": "speech",
        "applicationReconnect": "true",
    }
    if len(languages) > 1:
        attributes |= {"transcriptionLanguage": "multi", "transcriptionProvider": "Deepgram"}
    response = Element("Response")
    noun = SubElement(SubElement(response, "Connect", action=action), "ConversationRelay", attributes)
    for each in languages:
        SubElement(noun, "Language", code=with_country(each))
    if language:
        SubElement(noun, "Parameter", name="language", value=language)
    xml: bytes = tostring(response, "UTF-8", xml_declaration=True)
    return xml


def _hints(town: Town, reply: Reply) -> str:
    phrases = [_printable(hint.phrase.replace(",", " ")) for hint in TownHints(town).after(reply, {}).phrases]
    lengths = accumulate(len(phrase) + 1 for phrase in phrases)
    return ",".join(
        phrase for phrase, total in zip(phrases, lengths, strict=True) if total <= HINT_CHARACTERS
    )


def _printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
