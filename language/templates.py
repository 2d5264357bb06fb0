"""The templates: the built-in ones, and a town's own on top."""

import re
import tomllib
from functools import cache
from pathlib import Path

from ontology.errors import BadFileError
from ontology.schema import Ontology

_FIELD = re.compile(r"\{([^{}]*)\}")
_ABOUT_A_SLOT = {"label", "value"}


@cache
def built_in() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("templates.toml").read_text(encoding="utf-8"))


def check_wording(ontology: Ontology) -> None:
    """Refuse a template of an unknown kind, or with a field that its kind does not fill."""
    fields: dict[str, set[str]] = {}
    for key, template in built_in().items():
        fields.setdefault(key.partition(".")[0], set()).update(_FIELD.findall(template))
    for key, template in ontology.wording.items():
        if (known := fields.get(key.partition(".")[0])) is None:
            raise BadFileError(f"wording: {key!r} must start with one of {', '.join(fields)}")
        known = known | _ABOUT_A_SLOT if known & _ABOUT_A_SLOT else known
        if unknown := set(_FIELD.findall(template)) - known:
            allowed = ", ".join(f"{{{field}}}" for field in sorted(known)) or "no fields"
            raise BadFileError(f"wording: {key!r} cannot use {{{min(unknown)}}}; it takes {allowed}")


def review_wording(ontology: Ontology) -> list[str]:
    """Check it, and remark on keys that name no slot or occasion and so are never used. Most are misspelt."""
    check_wording(ontology)
    known = {key.split(".")[1] for key in built_in() if "." in key} | ontology.by_name.keys()
    parts = {key: key.split(".") for key in ontology.wording}
    idle = [key for key, (kind, *rest) in parts.items() if rest and kind != "noun" and rest[0] not in known]
    return [f"This wording names no slot of the town, so it is not used: {', '.join(idle)}."] if idle else []


class Templates:
    def __init__(self, ontology: Ontology) -> None:
        self._own = ontology.wording
        self._slots = ontology.by_name

    def find(self, kind: str, slot: str = "", value: str = "") -> str | None:
        """The most specific template. Where both have one as specific, the town's own wins."""
        keys = [f"{kind}.{slot}.{value.lower()}", f"{kind}.{slot}"] if slot else []
        if slot and value[:1].isupper():
            keys.insert(1, f"{kind}.{slot}.named")
        if value in ("true", "false") or (
            self._slots[slot].is_flag if slot in self._slots else slot.startswith("has")
        ):
            keys += [f"{kind}.flag.{value}", f"{kind}.flag"]
        for key in (*keys, kind):
            if (template := self._own.get(key, built_in().get(key))) is not None:
                return template
        return None

    def fill(self, kind: str, slot: str = "", value: str = "", **fields: str) -> str:
        """Values are put in once, so braces in a venue's name stay text."""
        fields = {"value": value, "label": self.label(slot), **fields}
        return _FIELD.sub(lambda found: fields.get(found[1], ""), self.find(kind, slot, value) or "")

    def label(self, slot: str) -> str:
        own = self._slots[slot].label if slot in self._slots else ""
        key = f"label.{slot}"
        return self._own.get(key) or own or built_in().get(key) or slot.replace("_", " ")
