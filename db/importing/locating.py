"""Giving `area` and `near` to the venues whose files have none."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from db.importing import places
from db.importing.report import Report
from db.importing.rows import Row
from db.venue import Venue
from ontology.schema import Ontology

_COULD_BE_AREA = ("neighbourhood", "region", "locality")


def promote_area(rows: list[Row], before: Ontology, report: Report) -> list[Row]:
    """Sheets with no areas may have suburbs, counties or towns that divide their venues just as well."""
    stating = {row.sheet.label for row in rows if row.venue.fields.get("area")}
    lacking = [row.venue for row in rows if row.sheet.label not in stating]
    if not lacking:
        return rows
    known = before.informable.get("area")
    for slot in _COULD_BE_AREA:
        counts = Counter(value for venue in lacking for value in venue.values(slot))
        if known and known.values:
            fits = any(map(known.spelling, counts)) and slot not in before.by_name
        else:
            fits = counts.total() >= 0.6 * len(lacking) and max(counts.values()) <= 0.8 * counts.total()
        if fits:
            report.conclusions.append(f"With no area column, the {slot} serves as area.")
            return [row if row.sheet.label in stating else _as_area(row, slot) for row in rows]
    return rows


def locate(town: dict[str, Venue], rows: Sequence[Row], slots: Collection[str], report: Report) -> None:
    """Fill in those of `slots` that coordinates imply.

    A blank in a file that has such a column stays unknown. Any stored venue may gain its first landmarks.
    """
    mapped = [venue for venue in town.values() if venue.lat is not None]

    def unstated(slot: str) -> list[Venue]:
        stating = {
            row.sheet.label for row in rows if row.venue.fields.get(slot) and row.sheet.origin != "osm"
        }
        ids = {row.venue.id for row in rows if row.sheet.label not in stating}
        return [venue for venue in mapped if venue.id in ids and not venue.fields.get(slot)]

    def fill(slot: str, venues: list[Venue], values: Iterable[str | tuple[str, ...]], how: str) -> None:
        found = {venue.id: value for venue, value in zip(venues, values, strict=True) if value}
        for id_, value in found.items():
            town[id_] = replace(town[id_], fields=town[id_].fields | {slot: _bare(value)})
        if found:
            report.conclusions.append(f"Derived {slot} for {len(found):,} venues from {how}.")

    if "area" in slots and (lacking := unstated("area")):
        if all(area in places.COMPASS for venue in mapped for area in venue.values("area")):
            fill(
                "area", lacking, places.compass_areas(lacking, mapped), "their bearing from the town's middle"
            )
        else:
            fill("area", lacking, places.from_neighbours("area", lacking, mapped), "their neighbours")
    if "locality" in slots and (lacking := unstated("locality")):
        fill("locality", lacking, places.from_neighbours("locality", lacking, mapped), "their neighbours")
    if "near" in slots and (lacking := unstated("near")):
        imported = {row.venue.id for row in rows}
        lacking += [venue for venue in mapped if venue.id not in imported and not venue.fields.get("near")]
        fill("near", lacking, places.nearby_landmarks(lacking, mapped), f"the sights within {places.WALK} m")


def _bare(value: str | tuple[str, ...]) -> str | tuple[str, ...]:
    return value[0] if len(value) == 1 else value


def _as_area(row: Row, slot: str) -> Row:
    fields = dict(row.venue.fields)
    fields["area"] = fields.pop(slot, ())
    return row._replace(venue=replace(row.venue, fields=fields))
