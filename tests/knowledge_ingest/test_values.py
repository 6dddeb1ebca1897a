"""A column's values are read as their writer meant them, or the reader says why not."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal as D

import pytest
import xlsxwriter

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
    assert "serial dates" in load_text(column("45293", name="booked")).notes
    assert not load_text(column("45293", name="salary")).notes


def table_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(";".join(row) + "\n" for row in rows)


def test_what_looks_like_an_exponent_is_a_code_unless_something_says_otherwise(load_text):
    codes = {"sku": ["1e3", "45E-1"], "bay": ["12E3", "7"], "PartNo": ["120E2", "12E3"]}
    numbers = {"amount": ["12E3", "7"], "flux": ["12E3", "0.5"], "v": ["1e3", "7"]}

    loaded = load_text(table_of(**codes, **numbers))

    assert loaded.only == codes | {"amount": [12000, 7], "flux": [12000, 0.5], "v": [1000, 7]}
    assert "'12E3' in data row 1 may be a code" in loaded.notes
    records = json.dumps([{"sku": "12E3", "n": 12e3}])
    assert load_text(records, "t.json").only == {"sku": ["12E3"], "n": [12000]}


def test_amounts_with_a_currency(load_text):
    written = {
        "before": ["USD 5.25", "USD -2.00", "USD  -"],
        "signed": ["USD 5.25", "-USD 2.00", "USD 0"],
        "bracketed": ["USD 5.25", "(USD 2.00)", "USD 0"],
        "touching": ["EUR5.25", "EUR-2.00", "EUR0"],
        "after": ["5.25 CHF", "-2.00 CHF", "0 CHF"],
        "accounting": [" $   5.25 ", " $  (2.00)", " $ -   "],
        "european": ["5,25 €", "-2,00 €", "-   €"],
        "country": ["US $5.25", "-US $2.00", "US $0"],
    }
    kept = {"product": ["CAD100", "CAD200", "CAD300"], "mixed": ["USD 5", "EUR 5", "USD 1"]}

    table = load_text(table_of(**written, **kept)).only

    assert table == {name: [D("5.25"), -2, 0] for name in written} | kept


def test_times_as_programs_show_them(load_text):
    cells = [
        "1/25/2024, 3:10 PM",
        "1/25/2024, 3:10:00\u202fPM",
        "1/25/24 3:10pm",
        "01/25/2024 - 15:10",
        "Jan. 25th, 2024 at 3:10 p.m.",
        "Thursday, January 25, 2024 3:10 PM",
        "25.01.2024, 15:10",
        "25 Jan 24 15:10",
        "2024-01-25, 3:10 PM",
        "2024/1/25 下午3:10",
    ]
    assert load_text(column(*cells)).only["v"] == [datetime(2024, 1, 25, 15, 10)] * len(cells)


def test_months_get_one_spelling(load_text):
    months = {
        "a": ["Jan 2024", "2024年11月", "June-2024"],
        "Month": ["01/2024", "2024M11", "2024-6"],
    }
    invoices = ["01/2024", "11/2024", "6/2024"]

    table = load_text(table_of(**months, invoice=invoices)).only

    assert table == {key: ["2024-01", "2024-11", "2024-06"] for key in months} | {
        "invoice": invoices
    }


@pytest.mark.parametrize(
    ("name", "cell", "first", "year"),
    [
        ("v", "25/03/55", 1930, 1955),
        ("v", "25.03.85", 2000, 2085),
        ("v", "25-Mar-55", 1956, 2055),
        ("DateOfBirth", "25/03/24", 1910, 1924),
    ],
)
def test_a_year_that_may_be_in_either_century_is_asked(load_text, name, cell, first, year):
    text = column("14 Mar 1850", cell, "n/a", name=name)
    with pytest.raises(ConfigError, match=f"'{cell}' in data row 2.*--years-from"):
        load_text(text)
    found = load_text(text, years_from=first).only[name]
    assert found == [date(1850, 3, 14), date(year, 3, 25), None]


def test_a_year_that_may_come_first_is_asked(load_text):
    text = column("24/03/05", "24/03/19")
    with pytest.raises(ConfigError, match="--dates year-first"):
        load_text(text)
    assert load_text(text, dates=DateOrder.YEAR_FIRST).only["v"][1] == date(2024, 3, 19)
    assert load_text(text, dates=DateOrder.DAY_FIRST).only["v"][1] == date(2019, 3, 24)


def test_a_cell_keeps_the_zeros_that_its_format_shows(load, tmp_path):
    shown = {
        "00000": ["02134", "1234567"],
        r"000\-00\-0000": ["000-00-2134", "001-23-4567"],
        r"[<=99999]00000;00000\-0000": ["02134", "00123-4567"],
        '"A-"000000': ["A-002134", "A-1234567"],
        "000": [2134, 1234567],
        "#,##0.00": [2134, 1234567],
        "00000.0": [2134, 1234567],
    }
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("R&D")
        for place, code in enumerate(shown, 25):
            sheet.write(2, place, f"c{place}")
            sheet.write_column(3, place, [2134, 1234567], book.add_format({"num_format": code}))

    assert list(load(tmp_path / "t.xlsx").only.values()) == list(shown.values())
