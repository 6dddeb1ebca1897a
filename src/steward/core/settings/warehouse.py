from pydantic import PositiveFloat, SecretStr

from steward.core.documents import Document


class WarehouseSettings(Document):
    # A relative DuckDB path starts at the project folder.
    url: SecretStr = SecretStr("duckdb:///.steward/warehouse.duckdb")
    timeout_seconds: PositiveFloat = 60
