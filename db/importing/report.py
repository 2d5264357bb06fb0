"""What an import took, merged, skipped and distrusted."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from db.importing.data import Row, Sheet
from db.text import text_of
from db.venue import Venue
from db.vocabulary.fields import MARKS
from ontology.schema import Ontology, Role

Verdict = Literal["took", "merged", "skipped", "distrusted"]

# What each field is called, and what the guide needs it for.
_NEEDS = {
    "type": ("types", "tell a hotel from a restaurant"),
    "addr": ("addresses", "give an address"),
    "phone": ("phone numbers", "give a number to ring"),
    "hours": ("opening hours", "say what is open"),
    "point": ("coordinates", "say how far a place is, or find the nearest"),
}
PREVIEWED = 8  # records
_MOST_CORRECTIONS = 50  # listed, unless every row is asked for


class Unused(NamedTuple):
    """A column with something in it that visitors will not hear."""

    title: str
    slot: str  # what it would be called
    resembles: Sequence[str]  # fields


class Report:
    def __init__(self) -> None:
        self.remarks: dict[str, list[str]] = defaultdict(list)  # by file
        self.rows: dict[tuple[str, Verdict, str], list[int]] = defaultdict(list)
        self.conclusions: list[str] = []
        self.corrections: list[str] = []
        self.unused: list[Unused] = []
        self.lacking: list[str] = []  # fields that no venue has
        self.columns: dict[str, tuple[str | None, list[str]]] = {}  # by title: its field, and a few cells
        self.preview: list[dict[str, Any]] = []  # the first records, as they will be stored

    def note(self, file: str, verdict: Verdict, reason: str, row: int) -> None:
        self.rows[file, verdict, reason].append(row)

    def note_columns(
        self,
        sheet: Sheet,
        columns: Mapping[str, int],
        unused: list[Unused],
        private: list[str],
        choices: list[str],
    ) -> None:
        remarks = self.remarks[sheet.label]  # files are listed in the order of this step
        remarks += [f"left out: {part}" for part in sheet.left_out]
        if sheet.origin == "osm":  # its columns are our own
            return
        self.note_layout(sheet, columns)
        headed = [(field, sheet.header[columns[field]]) for field in sorted(columns, key=columns.__getitem__)]
        named = (field if heading.lower() == field else f"{field}={heading}" for field, heading in headed)
        remarks += [f"columns: {', '.join(named)}", *choices]
        if private:
            remarks.append(f"columns left out as private: {', '.join(private)}")
        if unused:
            remarks.append(f"columns left out: {', '.join(column.title for column in unused)}")
        self.unused += unused

    def note_layout(self, sheet: Sheet, columns: Mapping[str, int]) -> None:
        fields = {at: field for field, at in columns.items()}
        for at, title in enumerate(sheet.header):
            cells = (text_of(row[at])[:100] for row in sheet.rows[:100])
            samples = list(dict.fromkeys(filter(None, cells)))[:3]
            if title and (samples or at in fields):
                self.columns.setdefault(title, (fields.get(at), samples))

    def note_taken(self, rows: Iterable[Row], old: Container[str], changed: Container[str]) -> None:
        for sheet, number, venue, _ in rows:
            outcome = "new" if venue.id not in old else "changed" if venue.id in changed else "unchanged"
            self.note(sheet.label, "took", outcome, number)

    def note_additions(self, given: Ontology, grown: Ontology) -> None:
        for name, slot in given.informable.items():
            if slot.values and (added := sorted(set(grown.by_name[name].values) - set(slot.values))):
                listed = ", ".join(added[:10]) + ", ..." * (len(added) > 10)
                self.conclusions.append(f"Added to the ontology's {name}, because venues have them: {listed}")

    def conclude(self, ontology: Ontology, venues: Sequence[Venue], kept: int) -> None:
        size = len(venues)
        searchable = [
            f"{slot.name} ({len(slot.values) - len(slot.groups):,})" for slot in ontology.informable.values()
        ]
        others = [slot.name for slot in ontology.slots if not (slot.searchable or slot.name in MARKS)]
        earlier = f", {kept:,} of them from before (--replace would drop those)" if kept else ""
        self.conclusions += [
            f"The town has {size:,} {'venue' if size == 1 else 'venues'}{earlier}.",
            f"Callers can search by {', '.join(searchable)}.",
            *([f"They can also ask for {', '.join(others)}."] if others else []),
            *([f"Its clock is that of {ontology.timezone}."] if ontology.timezone else []),
            *(f"Attribution: {credit}" for credit in ontology.attribution),
        ]
        roles = {"type": Role.KIND, "addr": Role.ADDRESS, "phone": Role.PHONE, "hours": Role.HOURS}
        self.lacking = [field for field, role in roles.items() if not ontology.slot_for(role)]
        self.lacking += ["point"] * all(venue.lat is None for venue in venues)

    def lines(self, most_ranges: int | None = None) -> Iterator[str]:
        for file in dict.fromkeys([*self.remarks, *(file for file, _, _ in self.rows)]):
            yield file
            yield from (f"  {remark}" for remark in self.remarks[file])
            for (source, verdict, reason), rows in sorted(self.rows.items(), key=lambda n: n[0][1] != "took"):
                if source == file:
                    yield f"  {verdict} {len(rows):,} {reason}: {ranges(rows, most_ranges)}"
        shown = self.corrections[: most_ranges and _MOST_CORRECTIONS]
        yield from shown
        if hidden := len(self.corrections) - len(shown):
            yield f"There are {hidden:,} more such edits (--all-rows lists them)."
        yield from self.conclusions
        yield from self.needs()
        yield from self._unused()

    def needs(self) -> Iterator[str]:
        """What the guide cannot do for want of a column, and the `--map` that might mend it."""
        for field in self.lacking:
            name, use = _NEEDS[field]
            likely = [column for column in self.unused if field in column.resembles]
            title = likely[0].title if likely else "COLUMN"
            cure = f'; if a column holds them, try --map "{field}={title}"' if self.unused else ""
            yield f"No {name} were found, so the guide cannot {use}{cure}."

    def _unused(self) -> Iterator[str]:
        if self.unused:
            titles = ", ".join(dict.fromkeys(column.title for column in self.unused))
            yield (
                f"These columns were not used: {titles}. Visitors hear of one only if you name it, as in "
                f'--map "{self.unused[0].slot}={self.unused[0].title}".'
            )


def ranges(rows: list[int], most: int | None) -> str:
    runs = [[row for _, row in run] for _, run in groupby(enumerate(sorted(rows)), lambda at: at[1] - at[0])]
    shown = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs[:most])
    hidden = len(rows) - sum(map(len, runs[:most]))
    rest = f" and {hidden:,} more (--all-rows lists them)" if hidden else ""
    return f"{'rows' if rows[1:] else 'row'} {shown}{rest}"
