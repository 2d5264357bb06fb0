"""What an import took, merged, skipped and distrusted."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Literal

from db.importing.data import Row, Sheet
from ontology.schema import Ontology

Verdict = Literal["took", "merged", "skipped", "distrusted"]


class Report:
    def __init__(self) -> None:
        self.remarks: dict[str, list[str]] = defaultdict(list)  # by file
        self.rows: dict[tuple[str, Verdict, str], list[int]] = defaultdict(list)
        self.conclusions: list[str] = []

    def note(self, file: str, verdict: Verdict, reason: str, row: int) -> None:
        self.rows[file, verdict, reason].append(row)

    def note_columns(self, sheet: Sheet, columns: Mapping[str, int]) -> None:
        remarks = self.remarks[sheet.label]  # files are listed in the order of this step
        remarks += [f"left out: {part}" for part in sheet.left_out]
        if sheet.origin == "osm":  # its columns are our own
            return
        headed = [(field, sheet.header[columns[field]]) for field in sorted(columns, key=columns.__getitem__)]
        named = (field if heading.lower() == field else f"{field}={heading}" for field, heading in headed)
        remarks.append(f"columns: {', '.join(named)}")
        if unused := [name for at, name in enumerate(sheet.header) if name and at not in columns.values()]:
            remarks.append(f"columns left out: {', '.join(unused)}")

    def note_taken(self, rows: Iterable[Row], old: Container[str], changed: Container[str]) -> None:
        for sheet, number, venue in rows:
            outcome = "new" if venue.id not in old else "changed" if venue.id in changed else "unchanged"
            self.note(sheet.label, "took", outcome, number)

    def note_additions(self, given: Ontology, grown: Ontology) -> None:
        for name, slot in given.informable.items():
            if slot.values and (added := sorted(set(grown.by_name[name].values) - set(slot.values))):
                listed = ", ".join(added[:10]) + ", ..." * (len(added) > 10)
                self.conclusions.append(f"Added to the ontology's {name}, because venues have them: {listed}")

    def conclude(self, ontology: Ontology, size: int, kept: int) -> None:
        searchable = [f"{slot.name} ({len(slot.values):,})" for slot in ontology.informable.values()]
        others = [slot.name for slot in ontology.slots if not slot.searchable]
        earlier = f", {kept:,} of them from before (--replace would drop those)" if kept else ""
        self.conclusions += [
            f"The town has {size:,} {'venue' if size == 1 else 'venues'}{earlier}.",
            f"Callers can search by {', '.join(searchable)}.",
            *([f"They can also ask for {', '.join(others)}."] if others else []),
            *(f"Attribution: {credit}" for credit in ontology.attribution),
        ]

    def lines(self, most_ranges: int | None = None) -> Iterator[str]:
        for file in dict.fromkeys([*self.remarks, *(file for file, _, _ in self.rows)]):
            yield file
            yield from (f"  {remark}" for remark in self.remarks[file])
            for (source, verdict, reason), rows in sorted(self.rows.items(), key=lambda n: n[0][1] != "took"):
                if source == file:
                    yield f"  {verdict} {len(rows):,} {reason}: {_ranges(rows, most_ranges)}"
        yield from self.conclusions


def _ranges(rows: list[int], most: int | None) -> str:
    runs = [[row for _, row in run] for _, run in groupby(enumerate(sorted(rows)), lambda at: at[1] - at[0])]
    shown = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs[:most])
    hidden = len(rows) - sum(map(len, runs[:most]))
    rest = f" and {hidden:,} more (--all-rows lists them)" if hidden else ""
    return f"{'rows' if rows[1:] else 'row'} {shown}{rest}"
