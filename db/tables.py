"""The schema. A change here needs a migration in db/migrations/versions."""

from sqlalchemy import BigInteger, Column, Double, Integer, MetaData, Table, Text

metadata = MetaData()

# Always one row. Every edit starts by raising its revision, which also makes editors take turns.
town = Table(
    "town",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("replaced", BigInteger, nullable=False),  # the revision that last threw every venue away
    Column("ontology", Text),  # JSON; NULL until the first import
)

# A deleted venue stays, with no name or fields, so that each worker learns of it.
venues = Table(
    "venues",
    metadata,
    Column("id", Text, primary_key=True),
    Column("revision", BigInteger, nullable=False, index=True),
    Column("position", Integer, nullable=False),  # among the venues of its revision
    Column("name", Text),
    Column("fields", Text),  # JSON
    Column("lat", Double),
    Column("lon", Double),
)
