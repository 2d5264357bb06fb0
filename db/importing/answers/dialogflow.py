"""The zip archive that Dialogflow ES exports. Each intent that only says a fixed text becomes an answer."""

import re
import zipfile
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from db.importing.data import MAX_BYTES, Sheet
from db.text import text_of
from ontology.errors import BadFileError

Shape = TypeVar("Shape")

_PHRASES = re.compile(r"(.*)_usersays_([\w-]+)")
_REFERENCE = re.compile(r"(?<!\w)(\$[A-Za-z]|#[A-Za-z][\w-]*\.[A-Za-z])")  # to a parameter or a context's


class _Part(Struct):
    text: str = ""


class _Phrase(Struct):
    data: list[_Part] = []


class _Message(Struct):
    type: int | str = 0
    lang: str = ""
    platform: str | None = None
    condition: str = ""
    speech: str | list[str] = ""  # variants, of which Dialogflow says one


class _Response(Struct):
    action: str = ""
    messages: list[_Message] = []


class _Intent(Struct, rename="camel"):
    name: str
    contexts: list[str] = []
    events: list[dict[str, Any]] = []
    responses: list[_Response] = []
    priority: int = 0
    webhook_used: bool = False
    fallback_intent: bool = False


def is_agent(archive: zipfile.ZipFile) -> bool:
    return any(_is_of_an_intent(PurePosixPath(name)) for name in archive.namelist())


def read_agent(label: str, archive: zipfile.ZipFile) -> Sheet:
    """A row for each intent and language. The intents that cannot be answers are named in `left_out`."""
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise BadFileError(f"{label} unpacks to more than {MAX_BYTES // 2**20} MiB, the limit")

    def read(path: PurePosixPath, shape: type[Shape]) -> Shape:
        try:
            data = archive.open(str(path)).read(MAX_BYTES).removeprefix(b"\xef\xbb\xbf")
            return msgspec.json.decode(data, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise BadFileError(f"{label}: {path} is not as Dialogflow ES exports it: {error}") from None

    intents: dict[str, _Intent] = {}
    phrases: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for path in filter(_is_of_an_intent, map(PurePosixPath, sorted(archive.namelist()))):
        if named := _PHRASES.fullmatch(path.stem):
            said = ["".join(part.text for part in phrase.data) for phrase in read(path, list[_Phrase])]
            phrases[named[1]][named[2].lower()] = said
        else:
            intents[path.stem] = read(path, _Intent)
    rows: list[Any] = []
    left_out = []
    for stem, intent in intents.items():
        for language, questions in phrases.get(stem, {"": []}).items():
            text = _text(intent, language)
            if fault := _fault(intent, questions, text):
                left_out.append(f'the intent "{text_of(intent.name)}", which {fault}')
            else:
                rows.append([questions, text, language])
    numbers = list(range(1, len(rows) + 1))
    return Sheet(
        label, ["question", "answer", "language"], rows, numbers, left_out=[*dict.fromkeys(left_out)]
    )


def _is_of_an_intent(path: PurePosixPath) -> bool:
    return path.parent.name == "intents" and path.suffix == ".json" and not path.name.startswith("._")


def _text(intent: _Intent, language: str) -> str:
    """The first variant of each plain text message. A locale such as en-gb falls back on its language's."""
    messages = [message for response in intent.responses for message in response.messages]
    plain = [m for m in messages if str(m.type) == "0" and m.speech and not (m.platform or m.condition)]
    for spoken in (language, language.partition("-")[0], ""):
        if own := [message.speech for message in plain if message.lang.lower() == spoken]:
            return "\n".join(speech if isinstance(speech, str) else speech[0] for speech in own)
    return ""


def _fault(intent: _Intent, questions: list[str], text: str) -> str:
    actions = [response.action for response in intent.responses]
    faults = {
        "is a greeting, a fallback or small talk": intent.fallback_intent
        or any(str(event.get("name")).upper().endswith("WELCOME") for event in intent.events)
        or any(action.startswith(("input.welcome", "smalltalk.")) for action in actions),
        "is switched off": intent.priority < 0,
        "only follows another": bool(intent.contexts),
        "is answered by a webhook": intent.webhook_used,
        "has no training phrases": not questions,
        "has no text response": not text,
        "fills in its response from a parameter": bool(_REFERENCE.search(text)),
    }
    return next((fault for fault, applies in faults.items() if applies), "")
