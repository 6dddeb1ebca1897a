"""Which column holds which value, so that a question can name a value alone."""

from collections.abc import Collection, Iterable, Mapping

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.crowds import without_crowds
from steward.catalog.model import ColumnRef
from steward.catalog.words import value_key

# A column with more is not indexed in part; its values are looked up in the warehouse.
MAX_INDEXED_VALUES = 50_000
MAX_VALUE_LENGTH = 300

_VALUES = tables.values.c
_FIND = sa.select(tables.values).where(_VALUES.key.in_(sa.bindparam("keys", expanding=True)))
_FIND_SOME = _FIND.limit(sa.bindparam("limit"))
_OF_COLUMN = sa.and_(
    _VALUES.table_name == sa.bindparam("table"), _VALUES.column_name == sa.bindparam("column")
)
_SHARED = sa.select(_VALUES.key).where(_OF_COLUMN).group_by(_VALUES.key).having(sa.func.count() > 1)
_ALIKE = sa.select(_VALUES.value).where(_OF_COLUMN, _VALUES.key.in_(_SHARED))

ByTable = Mapping[str, Mapping[str, Iterable[object]]]  # then by column
Held = tuple[str, ColumnRef, str]  # a key, a column, and the value as it is stored there


class ValueIndex:
    """Holds values from every row, so only `CatalogView` may read it on a person's behalf."""

    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def replace(self, table: str, column: str, values: Iterable[object]) -> None:
        self._write(_of(ColumnRef(table, column)), {table: {column: values}})

    def replace_tables(self, values: ByTable) -> None:
        """In one transaction. A column that is not given loses its values."""
        self._write(_VALUES.table_name.in_(list(values)), values)

    def _write(self, replaced: sa.ColumnElement[bool], values: ByTable) -> None:
        rows = [
            {"key": key, "table_name": table, "column_name": column, "value": text}
            for table, columns in values.items()
            for column, found in columns.items()
            for text in {str(value) for value in found if value is not None}
            if len(text) <= MAX_VALUE_LENGTH and "\0" not in text and (key := value_key(text))
        ]
        with self._state.begin() as connection:
            connection.execute(tables.values.delete().where(replaced))
            if rows:
                connection.execute(tables.values.insert(), rows)

    def find(self, keys: Collection[str]) -> list[Held]:
        return self._read(_FIND, keys)

    def find_rare(
        self, keys: Collection[str], limit: int
    ) -> tuple[list[Held], dict[str, list[Held]]]:
        """See `without_crowds`."""
        return without_crowds(lambda k, n: self._read(_FIND_SOME, k, limit=n), keys, limit)

    def find_in(self, names: Collection[str], keys: Collection[str]) -> list[Held]:
        return self._read(_FIND.where(_VALUES.table_name.in_(names)), keys)

    def _read(self, query: sa.Executable, keys: Collection[str], **more: int) -> list[Held]:
        with self._state.connect() as connection:
            rows = connection.execute(query, {"keys": list(keys), **more})
            return [(key, ColumnRef(table, column), value) for key, table, column, value in rows]

    def some(self, column: ColumnRef, limit: int) -> list[str]:
        query = sa.select(_VALUES.value).where(_of(column)).order_by(_VALUES.value).limit(limit)
        with self._state.connect() as connection:
            return list(connection.scalars(query))

    def alike(self, column: ColumnRef) -> list[str]:
        """Returns the column's values that have the same words as another of them."""
        with self._state.connect() as connection:
            return list(connection.scalars(_ALIKE, column._asdict()))

    def covers(self, column: ColumnRef) -> bool:
        with self._state.connect() as connection:
            return bool(connection.scalar(sa.select(sa.exists().where(_of(column)))))


def _of(column: ColumnRef) -> sa.ColumnElement[bool]:
    return (_VALUES.table_name == column.table) & (_VALUES.column_name == column.column)
