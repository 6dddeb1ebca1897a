"""Asks whether "takings per member" is one average, or a figure for each member."""

from collections.abc import Mapping

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import values_sql
from steward.agent.parse.draft import Draft
from steward.agent.parse.tokens import Token
from steward.agent.queries.queries import Queries
from steward.agent.scope.populations import is_table_key, root_key
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.agent.wording.populations import things_of
from steward.catalog.terms import Fit
from steward.catalog.words import has_han, identifier_key, name_words

MAX_GROUPS_PER = 30  # with more, "per" may ask for an average


def with_average_per(
    queries: Queries, draft: Draft, query: Query, bound: Mapping[Token, Measure | Field]
) -> Query:
    definitions, wording = queries.definitions, queries.wording
    has_more = query.ranking or query.thresholds or query.share or query.across or query.absent_in
    amounts = [definitions.is_amount(definitions.metric(measure)) for measure in query.measures]
    if has_more or not (amounts and all(amounts)):
        return query
    for token in draft.names("group"):
        field = bound[token]
        is_per = "per" in token.lead and not has_han(token.text)  # 每个 is "each"
        if not (is_per and isinstance(field, Field) and _are_many(queries, field)):
            continue
        if _counts(queries, query) and _is_role_of_few(queries, token):
            continue
        name = wording.field(field) if field.entity else things_of(wording, field)
        thing = wording.singular(name)
        options = {wording.say("per_each", thing=thing): query}
        is_simple = not (query.compare or query.against_target or query.running or query.grain)
        key = "per_only_each"
        if is_simple and len(query.groups) == len(query.measures) == 1:
            average = query.model_copy(update={"across": "avg"})
            options, key = {wording.say("per_average", thing=thing): average, **options}, "per_how"
        return wording.choices.pick("per", wording.say(key, thing=thing), options, confirm=True)
    return query


def _are_many(queries: Queries, field: Field) -> bool:
    """Whether it stands for single things that keep coming, and not for a short list of kinds."""
    definitions = queries.definitions
    root = root_key(definitions, field)
    if not root.table:
        return False
    table = definitions.table(root.table)
    is_key = field.entity or is_table_key(definitions, root)
    if not (is_key or name_words(root.name)[-1:] == ["id"]):
        return False
    if not is_key or table.time or any(column.pii for column in table.columns):
        return True
    return _has_many_values(queries, root)


def _counts(queries: Queries, query: Query) -> bool:
    metrics = map(queries.definitions.metric, query.measures)
    return all(queries.definitions.function(each) in ("count", "distinct") for each in metrics)


def _is_role_of_few(queries: Queries, token: Token) -> bool:
    """Whether it names a role that few hold, however many rows the role's table has."""
    said = identifier_key(token.text)
    keys = {
        Field(table=term.owner, name=term.name)
        for term in token.terms
        if term.kind == "column"
        for join in queries.view.all_joins(term.owner)
        if (join.many, join.many_columns) == (term.owner, (term.name,))
        if join.role and identifier_key(join.role) == said
    }
    is_table = any(term.kind == "table" and term.fit <= Fit.WHOLE for term in token.terms)
    return len(keys) == 1 and not is_table and not _has_many_values(queries, keys.pop())


def _has_many_values(queries: Queries, key: Field) -> bool:
    """True too where the asker may not list them."""
    access = queries.access.table(key.table)
    if (access and access.min_group_size) or not queries.access.sees_clear(key.table, key.name):
        return True
    sql = values_sql(Compilation(queries.wording), key, limit=MAX_GROUPS_PER + 1)
    return len(queries.run(sql).rows) > MAX_GROUPS_PER
