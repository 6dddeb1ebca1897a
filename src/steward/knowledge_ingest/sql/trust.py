"""How far a past query can be trusted to show the right way to use the data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from steward.knowledge_ingest.sql.reading import Statement
from steward.warehouse.activity import PastQuery

DASHBOARD, JOB, RECURRING, ONE_OFF = 1.0, 0.9, 0.5, 0.1
RECURRING_RUNS, RECURRING_USERS = 10, 3

_ONE_OFF = re.compile(r" (ad ?hoc|sandbox|scratch|dev|test|explore|worksheet|notebook) ")
_DASHBOARD = re.compile(
    r" (dashboards?|bi|looker|tableau|metabase|superset|redash|grafana|sigma|power ?bi|"
    r"quicksight|lightdash|thoughtspot|reporting) "
)
_JOB = re.compile(
    r" (jobs?|prod|production|pipelines?|scheduled?|scheduler|etl|elt|dbt|airflow|dagster|"
    r"prefect|sqlmesh|transformer) "
)
_COMMENT = re.compile(r"/\*.*?\*/|--[^\n]*", re.DOTALL)
_VALUE = re.compile(r"'(?:[^']|'')*'|(?<![\w$])\d+(?:\.\d+)?|\$\d+")


def ranked(queries: Iterable[PastQuery], trusted_users: Sequence[str]) -> list[Statement]:
    """One statement for those that differ only in their values. The most trusted come first."""
    shapes = defaultdict(list)
    for place, query in enumerate(queries, 1):
        shape = " ".join(_COMMENT.sub(" ", _VALUE.sub("?", query.sql)).lower().split())
        shapes[shape, query.schema].append((place, query))
    statements = []
    for alike in shapes.values():
        (place, first), runs = alike[0], sum(query.runs for _, query in alike)
        users = {query.user for _, query in alike}
        recurs = runs >= RECURRING_RUNS or len(users) >= RECURRING_USERS
        trust = max(trust_of(query, trusted_users, recurs) for _, query in alike)
        statements.append(Statement(first.sql, f"query {place}", None, first.schema, runs, trust))
    return sorted(statements, key=lambda statement: (-statement.trust, -statement.runs))


def trust_of(query: PastQuery, trusted_users: Sequence[str], recurs: bool = False) -> float:
    if query.trust is not None:
        return query.trust
    if any(fnmatchcase(query.user.lower(), pattern.lower()) for pattern in trusted_users):
        return DASHBOARD
    signs = " ".join([query.user, query.label, *_COMMENT.findall(query.sql)])
    words = f" {' '.join(re.findall('[a-z]+', signs.lower()))} "
    if not _ONE_OFF.search(words):
        if _DASHBOARD.search(words):
            return DASHBOARD
        if _JOB.search(words):
            return JOB
    return RECURRING if recurs else ONE_OFF
