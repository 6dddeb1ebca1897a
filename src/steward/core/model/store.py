"""What each model has used on each day, counted across all processes."""

from datetime import UTC, datetime

import sqlalchemy as sa

from steward.core.model.replies import Usage
from steward.core.state import exclusive, metadata

model_usage = sa.Table(
    "model_usage",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),  # in UTC
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("calls", sa.BigInteger, nullable=False),
    sa.Column("input_tokens", sa.BigInteger, nullable=False),
    sa.Column("cached_tokens", sa.BigInteger, nullable=False),
    sa.Column("output_tokens", sa.BigInteger, nullable=False),
    sa.Column("cost", sa.Float, nullable=False),
)


class Ledger:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def add(self, model: str, usage: Usage) -> None:
        key = {"day": datetime.now(UTC).date(), "model": model}
        amounts = {"calls": 1, **usage.model_dump()}
        sums = {name: model_usage.c[name] + amount for name, amount in amounts.items()}
        with exclusive(self._state, "model_usage") as connection:
            if not connection.execute(model_usage.update().filter_by(**key).values(sums)).rowcount:
                connection.execute(model_usage.insert().values(key | amounts))

    def today(self) -> Usage:
        query = sa.select(model_usage).filter_by(day=datetime.now(UTC).date())
        with self._state.connect() as connection:
            return sum((Usage(**row) for row in connection.execute(query).mappings()), Usage())
