"""The schema. A change here needs a migration in db/migrations/versions."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, MetaData, Table, Text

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

# Times are seconds since 1970.
sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created", Double, nullable=False, index=True),
    Column("anonymous", Boolean, nullable=False),
    Column("success", Boolean),  # the caller's own verdict
    Column("rated", Double),  # when a verdict was first given
)

# Append-only. The key settles retries and races between workers. Turn 0 is the greeting.
turns = Table(
    "turns",
    metadata,
    Column("session", Text, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("size", Integer, nullable=False),  # of the whole session so far, in bytes
    Column("input", Text, nullable=False),  # JSON, like the three that follow
    Column("heard", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("state", Text, nullable=False),
)
