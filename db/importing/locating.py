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
    """A sheet with no areas may have suburbs, counties or towns that divide its venues just as well."""
    if not rows or any(row.venue.fields.get("area") for row in rows):
        return rows
    known = before.informable.get("area")
    for slot in _COULD_BE_AREA:
        counts = Counter(value for row in rows for value in row.venue.values(slot))
        if known and known.values:
            fits = any(map(known.spelling, counts)) and slot not in before.by_name
        else:
            fits = counts.total() >= 0.6 * len(rows) and max(counts.values()) <= 0.8 * counts.total()
        if fits:
            report.remarks[rows[0].sheet.label].append(f"no area column, so its {slot} serves as area")
            return [row._replace(venue=_renamed(row.venue, slot, "area")) for row in rows]
    return rows


def locate(town: dict[str, Venue], rows: Sequence[Row], slots: Collection[str], report: Report) -> set[str]:
    """Fill in those of `slots` that coordinates imply. Gives the ids of the venues changed.

    A blank in a file that has such a column stays unknown. Any stored venue may gain its first landmarks.
    """
    mapped = [venue for venue in town.values() if venue.lat is not None]
    changed: set[str] = set()

    def unstated(slot: str) -> list[Venue]:
        stating = {
            row.sheet.label for row in rows if row.venue.fields.get(slot) and row.sheet.origin != "osm"
        }
        ids = {row.venue.id for row in rows if row.sheet.label not in stating}
        return [venue for venue in mapped if venue.id in ids and not venue.fields.get(slot)]

    def fill(slot: str, venues: list[Venue], values: Iterable[str | tuple[str, ...]], how: str) -> None:
        found = {venue.id: value for venue, value in zip(venues, values, strict=True) if value}
        for id_, value in found.items():
            town[id_] = replace(town[id_], fields=town[id_].fields | {slot: value if value[1:] else value[0]})
        changed.update(found)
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
    return changed


def _renamed(venue: Venue, old: str, new: str) -> Venue:
    fields = {slot: value for slot, value in venue.fields.items() if slot != new}
    return replace(venue, fields={new if slot == old else slot: value for slot, value in fields.items()})
