from pydantic import PositiveFloat, PositiveInt

from steward.core.documents import Document


class GuardSettings(Document):
    max_rows: PositiveInt = 10_000
    max_result_mb: PositiveFloat = 25  # a larger result is refused
    max_sql_length: PositiveInt = 100_000  # characters
    # More functions that people may call, as `name` or `schema.name`. They must read no table.
    functions: tuple[str, ...] = ()
