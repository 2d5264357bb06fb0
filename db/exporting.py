"""Writing a town out, in forms that `buds import` reads back."""

import csv
import io
import json
from typing import Any

from msgspec.structs import asdict, fields

from db.answers.merging import Directory
from db.importing.ontologies import FORMAT
from db.town import Town
from db.vocabulary.fields import LISTS
from ontology.schema import Ontology


def ontology_json(ontology: Ontology) -> str:
    return json.dumps(_editable(ontology), indent=2, ensure_ascii=False) + "\n"


def town_json(town: Town) -> str:
    """The ontology, and one venue or answer to a line."""
    venues = ",\n".join(json.dumps(venue.record(), ensure_ascii=False) for venue in town.rows)
    answers = ",\n".join(json.dumps(answer.record(), ensure_ascii=False) for answer in town.answers)
    lists = f'"venues": [\n{venues}\n],\n"answers": [\n{answers}\n]'
    return f'{{"ontology": {ontology_json(town.ontology).rstrip()},\n{lists}}}\n'


def answers_csv(town: Town) -> str:
    """A row for each way of asking. A venue goes by its name, unless others share that."""
    directory = Directory(town.venues, town.ontology.by_name["name"])
    out = io.StringIO()
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(["question", "answer", "venue", "language"])
    for answer in town.answers:
        venue = town.venues.get(answer.venue or "")
        about = venue.name if venue and directory.find(venue.name) == [venue] else answer.venue or ""
        for question in answer.questions:
            writer.writerow(map(_as_text, [question, answer.text, about, answer.language or ""]))
    return out.getvalue()


def venues_csv(town: Town) -> str:
    slots = ["name", *(slot.name for slot in town.ontology.slots if slot.name != "name")]
    slots += sorted({field for venue in town.rows for field in venue.fields if "@" in field})
    credit = [_as_text(" | ".join(town.ontology.attribution))] if town.ontology.attribution else []
    out = io.StringIO()
    out.write("\ufeff")  # tells Excel that the file is UTF-8
    writer = csv.writer(out)
    writer.writerow(["id", *slots, "lat", "lon", *["attribution"] * len(credit)])
    for venue in town.rows:
        cells = [venue.id, *(_joined(slot, venue.values(slot)) for slot in slots)]
        writer.writerow([*map(_as_text, cells), venue.lat, venue.lon, *credit])
    return out.getvalue()


def _editable(ontology: Ontology) -> dict[str, Any]:
    """Every setting is written out, so that the operator sees what can be changed."""
    slots = [{f.encode_name: getattr(slot, f.name) for f in fields(slot)} for slot in ontology.slots]
    settings = {name: value for name, value in asdict(ontology).items() if name != "slots"}
    return {"format": FORMAT, **settings, "slots": slots}


def _joined(slot: str, values: tuple[str, ...]) -> str:
    """A last semicolon shows that the commas in a lone value do not divide it."""
    return "; ".join(values) + ";" * (
        slot in LISTS and len(values) == 1 and any(c in values[0] for c in ",/")
    )


def _as_text(cell: str) -> str:
    """Stops a spreadsheet from running a cell as a formula, or rounding a phone number."""
    numeric = cell.isdigit() and (cell[0] == "0" or len(cell) > 9)
    return f"'{cell}" if numeric or cell.startswith(("=", "+", "-", "@")) else cell
