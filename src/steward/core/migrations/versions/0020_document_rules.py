"""An approved rule shows to everyone, so one from a closed document needs approving again."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    memories = sa.table("memories", *map(sa.column, ("kind", "owner", "approved_by")))
    readers = sa.table("document_readers", sa.column("reader"), sa.column("document"))
    open_to_all = sa.select(sa.literal("document:") + sa.cast(readers.c.document, sa.Text)).where(
        readers.c.reader == "everyone"
    )
    op.execute(
        memories.update()
        .where(memories.c.kind == "rule", memories.c.owner.startswith("document:"))
        .where(memories.c.owner.not_in(open_to_all))
        .values(approved_by=None)
    )
