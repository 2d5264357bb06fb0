"""Opening a database: a SQLite file by default, or a PostgreSQL URL."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError

from ontology.errors import BadFileError

BUSY_SECONDS = 30


def open_database(where: str | Path) -> Engine:
    """An engine whose schema is up to date. A SQLite file is made if there is none."""
    url = database_url(where)
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS})
        event.listen(engine, "connect", _make_durable)
    else:
        engine = create_engine(url, pool_pre_ping=True)
    try:
        _migrate(engine)
    except (DBAPIError, CommandError) as error:
        raise BadFileError(f"cannot open the database {url}: {getattr(error, 'orig', error)}") from error
    return engine


def database_url(where: str | Path) -> URL:
    if "://" not in str(where):
        return URL.create("sqlite", database=str(where))
    url = make_url(str(where))
    return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url


def _make_durable(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")


def _migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "db:migrations")
        command.upgrade(config, "head")
