"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Integer, Text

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
