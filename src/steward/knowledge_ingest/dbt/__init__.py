"""A dbt project, read from the `manifest.json` that dbt writes."""
