import csv
import io
import json
from datetime import UTC, datetime

import pytest

from steward.audit import search
from steward.audit.entry import Entry
from steward.audit.export import write_csv, write_json_lines
from steward.audit.period import parse_period
from steward.audit.review import review
from steward.audit.search import Filter
from steward.core.errors import ConfigError


def test_filters(filled, monkeypatch):
    monkeypatch.setattr(search, "PAGE_SIZE", 2)
    times = [record.recorded_at for record in filled.records()]
    cases = [
        ({"subject": "ANA@x.org"}, [1, 3, 5]),
        ({"subject": "%"}, []),
        ({"subject": "slack:U1", "alias": "bo"}, [2, 4, 6]),
        ({"table": "staff"}, [1, 2]),
        ({"table": "HR.staff", "subject": "bo"}, [2]),
        ({"table": "other.staff"}, []),
        ({"column": "id"}, [1, 2]),
        ({"column": "staff.salary"}, [1, 2]),
        ({"table": "teams", "column": "salary"}, []),
        ({"decision": "deny"}, [4]),
        ({"since": times[2], "before": times[4]}, [3, 4]),
        ({"since": datetime(2999, 1, 1, tzinfo=UTC)}, []),
        ({"table": "t", "newest_first": True, "limit": 3}, [6, 5, 4]),
        ({"column": "id", "newest_first": True, "limit": 2}, [2, 1]),
    ]

    for filters, expected in cases:
        assert [record.id for record in filled.records(**filters)] == expected, filters


def test_reading_the_log_is_recorded(filled):
    found = review(filled, Filter(decision="deny"), Entry("audit_read", "operator:test"))

    assert [record.id for record in found] == [4]
    assert filled.records(kind="audit_read")[0].details["filter"] == {"decision": "deny"}


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_json_lines_are_exact_and_csv_is_inert(log):
    cells = {
        "=1+1": "'=1+1",
        " @SUM(A1)": "' @SUM(A1)",
        "\t-2": "'\t'-2",
        "a;+1\n=2": "a;'+1\n'=2",
        '销售, "a-b"\u2028\x1b': '销售, "a-b"\u2028\ufffd',
    }
    for text in cells:
        log.append(Entry("query", text, question=text))
    lines, table = io.StringIO(), io.StringIO(newline="")

    write_json_lines(log.records(), lines)
    write_csv(log.records(), table)

    assert [json.loads(line)["question"] for line in lines.getvalue().splitlines()] == list(cells)
    rows = csv.DictReader(io.StringIO(table.getvalue(), newline=""))
    assert [(row["subject"], row["question"]) for row in rows] == [(c, c) for c in cells.values()]


def test_a_date_means_its_whole_day():
    assert parse_period("2030-01-31T08:00+08:00", "2030-01-31") == (
        datetime(2030, 1, 31, tzinfo=UTC),
        datetime(2030, 2, 1, tzinfo=UTC),
    )
    for since, until in (("01/02/2030", None), ("2030-02-02", "2030-02-01"), (None, "9999-12-31")):
        with pytest.raises(ConfigError):
            parse_period(since, until)
