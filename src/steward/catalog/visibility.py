from typing import Protocol


class Visibility(Protocol):
    """What one subject may see. `policy` makes it; names are the catalog's own spellings."""

    def sees_table(self, table: str) -> bool: ...

    def sees_column(self, table: str, column: str) -> bool:
        """It exists for them, perhaps masked."""

    def sees_clear(self, table: str, column: str) -> bool:
        """It is clear in every row that they see."""

    def sees_all_rows(self, table: str) -> bool: ...
