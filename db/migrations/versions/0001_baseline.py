"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, Text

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
