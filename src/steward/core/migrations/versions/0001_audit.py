"""The audit tables."""

revision = "0001"
down_revision = None


def upgrade() -> None:
    pass
