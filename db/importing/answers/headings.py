"""What offices call the columns of a table of answers, and its languages."""

import re
from functools import lru_cache

from db.text import key, words

_FIELDS = {
    "question": "question questions q faq query title rewordings utterance trainingphrase trainingphrases "
    "frage fragen pregunta preguntas domanda domande",
    "answer": "answer answers a response reply body antwort antworten respuesta respuestas reponse reponses "
    "risposta risposte",
    "venue": "venue venuename venueid place name business betrieb ort lugar establecimiento lieu "
    "etablissement luogo struttura",
    "language": "language lang locale inlanguage sprache idioma lengua langue lingua",
    "id": "answerid",  # a plain "id" is often a row's number, which another file would use again
}
_LANGUAGES = {
    "en": "en eng english englisch ingles anglais inglese",
    "de": "de deu ger german deutsch aleman allemand tedesco",
    "es": "es spa spanish spanisch espanol castellano espagnol spagnolo",
    "fr": "fr fra fre french franzosisch frances francais francese",
    "it": "it ita italian italienisch italiano italien",
}
HEADINGS = {name: field for field, names in _FIELDS.items() for name in names.split()}
_CODES = {name: code for code, names in _LANGUAGES.items() for name in names.split()}
_REMARKS = re.compile(r"optional|text|\d+")


def language_code(written: str) -> str | None:
    """ "de" for "de-AT", "German" or "Deutsch". None for a language that is not served."""
    return _CODES.get(next(iter(words(written)), ""))


@lru_cache(maxsize=1024)
def read_heading(heading: str) -> tuple[str, str | None]:
    """The field that a column holds, or "", and its language if it names one, as "Answer (de)" does."""
    parts = [word for word in words(heading) if not _REMARKS.fullmatch(word)]
    language = _CODES.get(parts[-1]) if parts[1:] else None
    return HEADINGS.get(key("".join(parts[:-1] if language else parts)).rstrip("0123456789"), ""), language
