"""Semantic models that name logical tables, fields and metrics: Snowflake's, and Apache Ossie."""
