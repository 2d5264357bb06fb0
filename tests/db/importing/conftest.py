import json

import pytest

from db.importing.build import build
from db.importing.data import Options
from db.town import Town


@pytest.fixture
def save(tmp_path):
    """Writes bytes, text, or anything else as JSON."""

    def write(content, name="guide.csv"):
        if not isinstance(content, str | bytes):
            content, name = json.dumps(content), name.replace(".csv", ".json")
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


class Imported:
    def __init__(self, built):
        self.town = Town(built.ontology, built.venues)
        self.slots = built.ontology.by_name
        self.records = [venue.record() for venue in built.venues]
        self.named = {record["name"]: record for record in self.records}
        self.changed = built.changed
        self.report = "\n".join(built.report.lines())


@pytest.fixture
def load(save):
    """Imports contents or paths in memory, `onto` an earlier result if one is given."""

    def run(*contents, onto=None, **options):
        files = [c if hasattr(c, "suffix") else save(c, f"guide{n}.csv") for n, c in enumerate(contents)]
        return Imported(build(files, Options(**options), onto and onto.town))

    return run
