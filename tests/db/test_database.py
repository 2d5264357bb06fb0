import os
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

import db
from db.database import SCHEMAS, open_database
from db.tables import metadata
from ontology.errors import BadFileError

# The imports come before the signal, so that all reach the empty database at once.
STARTER = """
import sys, alembic.command
from db.database import open_database
print(flush=True), sys.stdin.read()
open_database(sys.argv[1])
"""


def test_migrations_make_the_schema_that_the_code_uses(empty_database):
    with open_database(empty_database).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    scripts = ScriptDirectory(f"{db.__path__[0]}/migrations").walk_revisions()
    assert tuple(script.revision for script in scripts) == SCHEMAS[::-1]


def test_replicas_may_start_together(empty_database):
    signal, go = os.pipe()
    command = [sys.executable, "-c", STARTER, empty_database]
    starters = [subprocess.Popen(command, stdin=signal, stdout=subprocess.PIPE) for _ in range(2)]
    for starter in starters:
        starter.stdout.readline()
    os.close(go)
    assert [starter.wait() for starter in starters] == [0, 0]


def test_a_database_from_a_newer_release_is_refused(empty_database):
    with open_database(empty_database).begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BadFileError, match="newer release"):
        open_database(empty_database)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "venues.csv").write_text("name,food\n" * 100)
    with pytest.raises(BadFileError, match=r"venues\.csv: file is not a database"):
        open_database(path)
    assert path.read_text() == "name,food\n" * 100


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://buds:hunter2@127.0.0.1:{port}/missing",
        "postgresql://buds@127.0.0.1:{port}/missing?password=hunter2",
        "postgresql://buds:hunter2@127.0.0.1:port/missing",
        "mysql://buds:hunter2@127.0.0.1:{port}/missing",
    ],
)
def test_errors_do_not_show_the_password(postgres, url):
    with pytest.raises(BadFileError) as raised:
        open_database(url.format(port=postgres.port))
    assert "hunter2" not in str(raised.value)
