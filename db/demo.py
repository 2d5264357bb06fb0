"""The bundled town. Every venue is made up, and its phone numbers are in Ofcom's range for drama."""

from importlib.resources import files

import msgspec

from db.town import Town
from db.venue import Venue
from ontology.schema import Ontology


def demo_town() -> Town:
    saved = msgspec.json.decode(files("db").joinpath("demo.json").read_bytes())
    return Town(msgspec.convert(saved["ontology"], Ontology), map(Venue.from_record, saved["venues"]))
