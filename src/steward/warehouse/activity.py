"""What a warehouse knows of its tables' state and of the queries that it has run."""

from typing import NamedTuple

TablePath = tuple[str, ...]  # as in `TableSchema`


class TableState(NamedTuple):
    stamp: str | None = None  # changes when the rows do; None where the engine cannot tell
    rows: int | None = None  # an estimate, but 0 only for a table that is certainly empty
    definition: str = ""  # of a view, where the login may read it


class PastQuery(NamedTuple):
    """It holds literals, which may be personal data: it is never stored or logged."""

    sql: str
    runs: int = 1
    user: str = ""
    label: str = ""  # its tag, role or client: whatever says which tool sent it
    schema: str = ""  # where it looked for a table named without one
    trust: float | None = None  # if an export states it


POSTGRES_STATES = """
WITH own AS (
  SELECT c.oid, c.relkind, pg_relation_size(c.oid) AS size,
         concat_ws('-', c.relfilenode, pg_stat_get_tuples_inserted(c.oid),
                   pg_stat_get_tuples_updated(c.oid), pg_stat_get_tuples_deleted(c.oid)) AS stamp
  FROM pg_class AS c WHERE c.relkind IN ('r', 'm', 'f')
), whole AS (
  SELECT coalesce(pg_partition_root(oid)::oid, oid) AS oid, sum(size) AS size,
         bool_or(relkind = 'f') AS is_foreign,
         md5(string_agg(stamp || '-' || size, ' ' ORDER BY oid)) AS stamp
  FROM own GROUP BY 1
)
SELECT current_database(), n.nspname, c.relname,
       -- A replica counts no writes, and a parent does not count its children's.
       CASE WHEN NOT (pg_is_in_recovery() OR w.is_foreign OR c.relkind = 'r' AND c.relhassubclass)
                 AND current_setting('track_counts')::boolean THEN w.stamp END,
       CASE WHEN c.reltuples > 0 THEN c.reltuples::bigint END,
       CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) ELSE '' END
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN whole AS w ON w.oid = c.oid
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname <> 'information_schema' AND NOT starts_with(n.nspname, 'pg_')
"""

POSTGRES_HISTORY_SCHEMA = """
SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_stat_statements'
"""

# Steward's own statements are left out, or it would learn from itself.
POSTGRES_HISTORY = """
SELECT query, calls, pg_get_userbyid(userid)::text FROM {schema}.pg_stat_statements
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND query ~* '\\mfrom\\M' AND query !~ '\\) AS capped LIMIT \\$|\\mpg_[a-z]'
ORDER BY calls DESC, queryid LIMIT $1
"""

SNOWFLAKE_STATES = """
SELECT * FROM (
  SELECT table_catalog, table_schema, table_name,
         last_altered::VARCHAR || '-' || row_count::VARCHAR AS stamp,
         nullif(row_count, 0) AS estimate, '' AS definition
  FROM {database}.information_schema.tables WHERE table_type = 'BASE TABLE'
  UNION ALL
  SELECT table_catalog, table_schema, table_name, NULL, NULL, coalesce(view_definition, '')
  FROM {database}.information_schema.views
) AS c WHERE upper(c.table_schema) <> 'INFORMATION_SCHEMA' {only}
"""

SNOWFLAKE_HISTORY = """
SELECT any_value(query_text), count(*), user_name,
       coalesce(max(query_tag), '') || ' ' || coalesce(max(role_name), ''),
       coalesce(schema_name, '')
FROM snowflake.account_usage.query_history
WHERE start_time >= dateadd(day, -{days:d}, current_timestamp())
  AND upper(execution_status) = 'SUCCESS'
  AND query_type IN ('SELECT', 'CREATE_TABLE_AS_SELECT', 'INSERT', 'MERGE', 'UPDATE')
  AND coalesce(query_tag, '') NOT LIKE '%"application": "steward"%'
  AND query_text NOT ILIKE '%information_schema%' AND query_text NOT ILIKE '%account_usage%'
GROUP BY query_parameterized_hash, user_name, schema_name
ORDER BY 2 DESC, 1 LIMIT {limit:d}
"""

DUCKDB_OBJECTS = """
SELECT database_name, schema_name, table_name, estimated_size, ''
FROM system.main.duckdb_tables() WHERE database_name = system.main.current_database()
UNION ALL
SELECT database_name, schema_name, view_name, NULL, sql
FROM system.main.duckdb_views()
WHERE NOT internal AND database_name = system.main.current_database()
"""

# DuckDB keeps no time of change. This scan costs a small part of what scouting the table does.
DUCKDB_CHECKSUM = "SELECT count(*), sum(hash(*COLUMNS(*))) FROM {table}"
