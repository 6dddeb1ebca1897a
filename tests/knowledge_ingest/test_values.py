"""A column's values are read as their writer meant them, or the reader says why not."""

from datetime import UTC, date, datetime
from decimal import Decimal as D

import pytest

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.spelling import DateOrder, DecimalMark


def column(*cells, separator=";", name="v"):
    return f"k{separator}{name}\n" + "".join(f'x{separator}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "7"], [D("1234.5"), 7]),
        (["1.234,50", "7"], [D("1234.5"), 7]),
        (["1\u00a0234,5", "0,25"], [D("1234.5"), D("0.25")]),
        (["1'234.5", "12,34,567"], [D("1234.5"), 1234567]),
        (["1.234.567", "2.000"], [1234567, 2000]),
        (["0.123", "1.234"], [D("0.123"), D("1.234")]),
        (["(5.25)", "5.25-", "−5.25", "１２"], [D("-5.25")] * 3 + [12]),
        (["$1.50", "-$2.50", "($3)"], [D("1.5"), D("-2.5"), -3]),
        (["R$ 1,50", "2"], [D("1.5"), 2]),
        (["5 kg", "0"], [5, 0]),
        (["1.5e3", "2E-2"], [1500, D("0.02")]),
        (["12.0", "9007199254740993"], [12, 9007199254740993]),
        (["0.123456789", "2"], [0.123456789, 2.0]),
        (["1", "n/a", "#DIV/0!", ""], [1, None, None, None]),
        (["TRUE", "false"], [True, False]),
        (["31/01/2024", "1/2/2024"], [date(2024, 1, 31), date(2024, 2, 1)]),
        (["1/31/24", "1/2/24"], [date(2024, 1, 31), date(2024, 1, 2)]),
        (["01.02.2024"], [date(2024, 2, 1)]),
        (["2024/02/01", "2024年2月1日", "1 Feb 2024", "February 1, 2024"], [date(2024, 2, 1)] * 4),
        (["1/31/2024 1:05 PM"], [datetime(2024, 1, 31, 13, 5)]),
        (["2024-02-01T10:00", "2024-02-02"], [datetime(2024, 2, 1, 10), datetime(2024, 2, 2)]),
        (
            ["2024-02-01T23:00-03:00", "2024-02-02T02:00:00Z", "2024-02-02 03:00:00 +0100"],
            [datetime(2024, 2, 2, 2, tzinfo=UTC)] * 3,
        ),
        ([" Sa\u0303o\u00a0Paulo ", "NA"], ["São Paulo", "NA"]),
    ],
)
def test_spellings(load_text, cells, values):
    found = load_text(column(*cells)).only["v"]
    assert found == values
    assert {type(value) for value in found} <= {type(value) for value in values}


@pytest.mark.parametrize(
    "cells", [["01310", "10115"], ["+4915112345678"], ["1" * 25, "2"], ["1.2.3", "1.10.0"]]
)
def test_codes_keep_their_spelling(load_text, cells):
    loaded = load_text(column(*cells))
    assert (loaded.only["v"], loaded.notes) == (cells, "")


@pytest.mark.parametrize(
    ("name", "cell"), [("ip", "192.168.100.200"), ("Phone", "612 345 678"), ("version", "1.10")]
)
def test_a_column_named_for_codes_keeps_their_punctuation(load_text, name, cell):
    assert load_text(column(cell, name=name)).only[name] == [cell]


def test_the_last_of_many_rows_counts_as_much_as_the_first(load_text):
    assert load_text(column(*range(1, 30_000), "007")).only["v"][-2:] == ["29999", "007"]
    assert load_text(column(*range(1, 30_000), "0,5")).only["v"][-1] == D("0.5")


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["1", "2", "about 3"], "'about 3' in data row 3"),
        (["2024-02-01", "2024-02-30", "2024-02-02"], "'2024-02-30' in data row 2"),
        (["13/01/2024", "14/01/2024", "01/13/2024"], "'01/13/2024' in data row 3"),
        (["$1", "€2"], "mixes $ and €"),
        (["10 k", "500"], "mixes k and bare numbers"),
    ],
)
def test_a_column_with_an_odd_value_stays_text_and_says_so(load_text, cells, named):
    loaded = load_text(column(*cells))
    assert loaded.only["v"] == cells
    assert named in loaded.notes


@pytest.mark.parametrize(
    ("cell", "flag", "spelling", "value"),
    [
        ("01/02/2024", "--dates", {"dates": DateOrder.DAY_FIRST}, date(2024, 2, 1)),
        ("01/02/2024", "--dates", {"dates": DateOrder.MONTH_FIRST}, date(2024, 1, 2)),
        ("1.234", "--decimal", {"decimal": DecimalMark.COMMA}, 1234),
        ("1,234", "--decimal", {"decimal": DecimalMark.COMMA}, D("1.234")),
        ("1,234", "--decimal", {"decimal": DecimalMark.POINT}, 1234),
    ],
)
def test_an_ambiguous_value_stops_the_load_until_a_flag_settles_it(
    load_text, cell, flag, spelling, value
):
    with pytest.raises(ConfigError, match=f"column 'v' has '{cell}' in data row 1.*{flag}"):
        load_text(column(cell))
    assert load_text(column(cell), **spelling).only["v"] == [value]


def test_another_column_of_the_file_settles_an_ambiguous_one(load_text):
    table = load_text("a;b;c;d\n01/02/2024;25/12/2024;1.234;0,5\n").only
    assert (table["a"], table["c"]) == ([date(2024, 2, 1)], [1234])


def test_a_comma_separated_file_has_decimal_points_and_says_so(load_text):
    loaded = load_text(column("1.234", separator=","))
    assert loaded.only["v"] == [D("1.234")]
    assert "--decimal comma" in loaded.notes


def test_serial_dates_are_pointed_out(load_text):
    assert "serial dates" in load_text(column("45293", name="OrderDate")).notes
    assert not load_text(column("45293", name="salary")).notes
