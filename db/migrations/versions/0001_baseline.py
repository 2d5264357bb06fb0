"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Text, text

revision = "0001"
down_revision = None


def upgrade() -> None:
    town = op.create_table(
        "town",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False),
        Column("replaced", BigInteger, nullable=False),
        Column("ontology", Text),
    )
    op.bulk_insert(town, [{"id": 1, "revision": 0, "replaced": 0}])
    op.create_table(
        "venues",
        Column("id", Text, primary_key=True),
        Column("revision", BigInteger, nullable=False, index=True),
        Column("position", Integer, nullable=False),
        Column("name", Text),
        Column("fields", Text),
        Column("lat", Double),
        Column("lon", Double),
    )
    op.create_table(
        "sessions",
        Column("id", Text, primary_key=True),
        Column("created", Double, nullable=False, index=True),
        Column("anonymous", Boolean, nullable=False),
        Column("success", Boolean),
        Column("rated", Double),
    )
    op.create_table(
        "turns",
        Column("session", Text, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
        Column("turn", Integer, primary_key=True, autoincrement=False),
        Column("at", Double, nullable=False),
        Column("size", Integer, nullable=False),
        Column("input", Text, nullable=False),
        Column("heard", Text, nullable=False),
        Column("reply", Text, nullable=False),
        Column("state", Text, nullable=False),
    )
    rated = text("rated IS NOT NULL")
    op.create_index("ix_sessions_rated", "sessions", ["rated"], sqlite_where=rated, postgresql_where=rated)
    op.create_table(
        "policies",
        Column("id", Integer, primary_key=True),
        Column("origin", Text, nullable=False),
        Column("created", Double, nullable=False),
        Column("source", Text, nullable=False),
        Column("reward", Double),
        Column("withdrawn", Boolean, nullable=False),
        Column("name", Text),
        Column("file", LargeBinary),
    )
    learner = op.create_table(
        "learner",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False),
        Column("heard", Double, nullable=False),
        Column("calls", BigInteger, nullable=False),
        Column("refused", BigInteger, nullable=False),
        Column("origin", Text),
        Column("state", LargeBinary),
    )
    op.bulk_insert(learner, [{"id": 1, "revision": 0, "heard": 0.0, "calls": 0, "refused": 0}])
    lease = op.create_table(
        "lease",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("holder", Text, nullable=False),
        Column("until", Double, nullable=False),
    )
    op.bulk_insert(lease, [{"id": 1, "holder": "", "until": 0.0}])
