"""A manifest with no measures, as dbt writes since 1.12, and what cannot be imported."""

import json

import pytest

from steward.bot.service.ingest import ingest
from steward.knowledge_ingest.dbt.calls import Call, read_call
from steward.knowledge_ingest.imported import Untranslatable
from tests.support.metrics import business

TABLES = """
CREATE TABLE readers (id INT, town TEXT, age INT, card TEXT);
INSERT INTO readers VALUES (1, 'Ely', 12, 'A'), (2, 'Ely', 40, 'B'), (3, 'Rye', 70, 'C');
CREATE TABLE holds (reader_id INT, placed TIMESTAMP, card TEXT);
INSERT INTO holds VALUES
  (1, '2024-01-03 18:00', 'a'), (2, '2024-01-10 09:00', 'b'), (3, '2024-02-01 09:00', 'c'),
  (3, '2024-03-20 09:00', 'c');
CREATE TABLE loans (reader_id INT, lent TIMESTAMP, due DATE, fee INT, arrears INT);
INSERT INTO loans VALUES
  (1, '2024-01-03 10:00', '2024-02-01', 2, 1), (2, '2024-01-30 10:00', '2024-03-01', 8, 1),
  (3, '2024-02-05 10:00', '2024-03-01', 4, 1), (9, '2024-03-02 10:00', '2024-04-01', 16, 1);
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  desk: {grants: [{tables: [holds]}]}
users: {admin: {roles: [owner]}, dee: {roles: [desk]}}
"""
DAILY = {"type": "time", "type_params": {"time_granularity": "day"}}
MODELS = {
    "readers": {
        "entities": [
            {"name": "reader", "type": "primary", "expr": "id"},
            {"name": "card", "type": "unique", "expr": "lower(card)"},
        ],
        "dimensions": [
            {"name": "town", "type": "categorical"},
            {"name": "age_group", "type": "categorical", "expr": "if(age < 18, 'child', 'adult')"},
        ],
    },
    "holds": {
        "defaults": {"agg_time_dimension": "placed"},
        "entities": [
            {"name": "reader", "type": "foreign", "expr": "reader_id"},
            {"name": "card", "type": "foreign"},
        ],
        "dimensions": [{"name": "placed", **DAILY}],
    },
    "loans": {
        "defaults": {"agg_time_dimension": "lent"},
        "entities": [{"name": "reader", "type": "foreign", "expr": "reader_id"}],
        "dimensions": [{"name": "lent", **DAILY}, {"name": "due", **DAILY}],
    },
}


def where(template):
    return {"where_filters": [{"where_sql_template": template}]}


def simple(model, expr, template=None, level=None, **more):
    own = {"semantic_model": model, "agg": "sum", "non_additive_dimension": level}
    given = {"expr": expr, "metric_aggregation_params": own, **more}
    return {"type": "simple", "type_params": given, "filter": template and where(template)}


def earlier(name, unit):
    window = {"count": 1, "granularity": unit}
    inputs = [{"name": name, "alias": "then_", "offset_window": window}]
    return {"type": "derived", "type_params": {"expr": "then_", "metrics": inputs}}


CONVERSION = {
    "base_metric": {"name": "hold_count"},
    "conversion_metric": {"name": "loan_count"},
    "entity": "reader",
    "window": {"count": 7, "granularity": "day"},
}
TO_DATE = {"grain_to_date": "year", "period_agg": "last", "metric": {"name": "fees"}}
METRICS = {
    "fees": simple("loans", "fee"),
    "loan_count": simple("loans", "1", is_private=True),
    "hold_count": simple("holds", "1"),
    "adult_fees": simple("loans", "fee", "{{ Dimension('reader__age_group') }} = 'adult'"),
    "spring_fees": simple("loans", "fee", "{{ TimeDimension('metric_time') }} >= '2024-03-01'"),
    "fees_so_far": {"type": "cumulative", "type_params": {"cumulative_type_params": TO_DATE}},
    "pickup_rate": {"type": "conversion", "type_params": {"conversion_type_params": CONVERSION}},
    "prior_fees": earlier("fees", "month"),
    "arrears": simple("loans", "arrears", level={"name": "due", "window_choice": "max"}),
    "old_arrears": earlier("arrears", "month"),
    "termly_fees": earlier("fees", "school_term"),
    "prior_spring_fees": earlier("spring_fees", "month"),
    "secret_fees": simple("loans", "fee", "{{ env_var('HOME') }} = 1"),
    "circle": earlier("circle", "day"),
}
QUERIES = {
    "town_sheet": {"metrics": ["fees", "hold_count"], "group_by": ["Dimension('reader__town')"]},
    "reader_sheet": {
        "metrics": ["fees", "hold_count"],
        "group_by": ["Entity('reader')"],
        "where": where("{{ TimeDimension('metric_time', 'month') }} > '2024-01-15'"),
        "order_by": ["Metric('hold_count').descending(True)"],
        "limit": 1,
    },
    "any_three": {"metrics": ["fees"], "group_by": ["reader__town"], "limit": 3},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    kind = {"resource_type": "model", "package_name": "library", "config": {}}
    manifest = {
        "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
        "nodes": {name: {"name": name, **kind} for name in MODELS},
        "semantic_models": {
            name: {"name": name, "depends_on": {"nodes": [name]}, **model}
            for name, model in MODELS.items()
        },
        "metrics": {name: {"name": name, **metric} for name, metric in METRICS.items()},
        "saved_queries": {name: {"name": name, "query_params": q} for name, q in QUERIES.items()},
    }
    (path := folder / "manifest.json").write_text(json.dumps(manifest))
    with business(folder / "project", TABLES, "", "2024-06-15", POLICY) as ask:
        ask.warnings = ingest(folder / "project", path).warnings
        yield ask


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("adult fees", [(8 + 4,)]),  # reader 9 is unknown, and so no adult
        ("fees by age group", [(None, 16), ("adult", 12), ("child", 2)]),
        (
            "monthly fees so far in Q1 2024",
            [(f"2024-0{n}-01", x) for n, x in enumerate((10, 14, 30), 1)],
        ),
        ("prior fees in March 2024", [(4,)]),
        ("pickup rate", [(2 / 4,)]),  # reader 1 borrowed earlier on the day of the hold
        ("town sheet", [(None, 16, None), ("Ely", 10, 2), ("Rye", 4, 2)]),
        ("reader sheet", [(3, 4, 2)]),
    ],
)
def test_metrics_without_measures_and_saved_queries(library, question, rows):
    assert sorted(library.rows(question), key=str) == sorted(
        [tuple(float(x) if type(x) is int else x for x in row) for row in rows], key=str
    )


def test_private_metrics_and_inputs_are_not_offered(library):
    metrics = library.project.catalogs.current().metrics()
    assert {each.name for each in metrics if not each.hidden} == {
        *("fees", "hold_count", "adult_fees", "spring_fees"),
        *("fees_so_far", "pickup_rate", "prior_fees"),
    }


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("arrears", "by another date than its own"),
        ("old arrears", "by another date than its own"),
        ("termly fees", "by the school_term"),
        ("prior spring fees", "filters by its own date"),
        ("secret fees", "Jinja that only dbt can run"),
        ("any three", "keeps a few rows"),
    ],
)
def test_what_is_skipped_gets_its_reason_from_those_who_see_its_tables(library, name, reason):
    assert any(name.replace(" ", "_") in text and reason in text for text in library.warnings)
    assert reason in library(f"{name} by town").text
    assert "not imported" not in library(name, asker="dee").text


def test_an_entity_that_changes_its_values_and_a_circle_are_skipped(library):
    assert any("by card: Steward joins on columns" in text for text in library.warnings)
    assert any("circle: it needs itself" in text for text in library.warnings)


def test_calls_are_read_and_never_run():
    written = "TimeDimension('loan__due', 'WEEK', entity_path=['hold']).descending(True)"
    assert read_call(written) == Call("TimeDimension", "due", ("hold", "loan"), "week", None, True)
    assert read_call("metric_time__month") == Call("Dimension", "metric_time", grain="month")
    for text in ("print(1)", "Dimension(name())", "Dimension('a', other=1)", "Dimension(", "1"):
        with pytest.raises(Untranslatable):
            read_call(text)
