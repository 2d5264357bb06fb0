"""How sentences speak of a venue: by its name at first, and then as "it"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from language.generation.locale import Marks
from language.generation.passages import Notes, Translated
from language.generation.templates import Field, Template, Templates


@dataclass(slots=True)
class Subject:
    """A venue that is called by its name at first, and then "it"."""

    name: str
    record: Translated | None
    notes: Notes
    gender: str = ""  # of the noun that it has been called
    is_named: bool = False


class Naming:
    """Fills templates about a subject, and notes on it that it has been named."""

    def __init__(self, templates: Templates) -> None:
        self._templates, self._locale, self._ontology = templates, templates.locale, templates.ontology

    def called(self, subject: Subject) -> str:
        return self._locale.with_article(subject.name, "name")

    def named(self, subject: Subject, template: Template) -> dict[str, Field]:
        """The field for the venue, and the marks of what agrees with it."""
        was_named, subject.is_named = subject.is_named, True
        if not was_named:
            subject.gender = self._locale.gender_of(subject.name)
            return {**self._locale.marks(gender=subject.gender), "name": self.called(subject)}
        # A pronoun needs the noun's gender. A town's template may also put the venue where none can stand.
        shape = "anywhere" if template.is_own else "" if subject.gender else "ungendered"
        marks: Marks = self._locale.marks(gender=subject.gender if not shape else "")
        return {
            **marks,
            "name": self._templates.find("it", shape=shape).fill({**marks, "name": self.called(subject)}),
        }

    def about(self, subject: Subject, kind: str, case: str, **fields: Field) -> str:
        """The sentence of that template, with the venue as its subject."""
        is_ungendered = subject.is_named and not subject.gender and (fields.get("when") or kind == "route")
        template = self._templates.find(kind, case, shape="ungendered" if is_ungendered else "")
        return template.fill(self.named(subject, template) | fields)

    def fact_template(self, subject: Subject, slot: str, value: str, shape: str) -> Template:
        """A `fact`, or once the venue has been named a `more`, if there is one as specific."""
        fact = self._templates.find("fact", slot, value, shape)
        if not subject.is_named:
            return fact
        more = self._templates.find("more", slot, value, shape)
        is_as_specific = more.key.count(".") >= fact.key.count(".") and (more.is_own or not fact.is_own)
        return more if "." not in fact.key or is_as_specific else fact

    def version(self, subject: Subject, slot: str) -> str | None:
        """The office's own text in the visitor's language, if it has one."""
        return subject.record.in_language(slot, self._locale.code) if subject.record else None

    def kinds(self, subject: Subject) -> Sequence[str]:
        return subject.record.values(self._ontology.kind) if subject.record else ()

    def apology(self, notes: Notes, language: str) -> Iterator[str]:
        """A word, once in a reply, before text that is in another language than the visitor's."""
        if language and language != self._locale.code and not notes.has_apologised:
            notes.has_apologised = True
            yield self._templates.say("untranslated")


def as_sentence(text: str) -> str:
    """The office's text with a capital and a stop."""
    text = text.strip()
    return text and text[0].upper() + text[1:] + (
        "" if text.rstrip("\"'”»)").endswith((".", "!", "?", "…")) else "."
    )
