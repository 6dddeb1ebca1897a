"""The words for tables and columns whose own names are abbreviated, also as column heads."""

from steward.catalog.model import Column, Table
from steward.catalog.words import has_han, name_words


def called(table: Table, column: Column) -> str:
    """Returns what people call the column: a steward's word, or its name spelt out.

    A foreign key's synonym may be just its table's name, which would not say which way is taken.
    """
    if not column.plain_name:
        return column.name
    is_key = any(column.name in join.many_columns for join in table.joins)
    words = () if is_key else column.synonyms
    return next((word for word in words if not has_han(word)), column.plain_name)


def column_head(table: Table, column: Column) -> str:
    return "_".join(name_words(called(table, column))) if column.plain_name else column.name


def table_head(table: Table) -> str:
    """Returns its first synonym if its key or its label is abbreviated, as its name then is."""
    telling = (column for column in table.columns if column.name in (table.label, *table.key))
    words = table.synonyms if any(column.plain_name for column in telling) else ()
    return next(("_".join(name_words(w)) for w in words if not has_han(w)), "") or table.path[-1]
