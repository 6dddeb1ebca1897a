"""A table is found in a file that was laid out for people, and no row of data is lost."""

import pytest

from steward.core.errors import ConfigError

ROWS = "id,city,amount\n1,Oslo,10\n2,Lima,25\n"
TABLE = {"id": [1, 2], "city": ["Oslo", "Lima"], "amount": [10, 25]}


@pytest.mark.parametrize(
    "text",
    [
        *(ROWS.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(
            ROWS.replace("\n", end)
            for end in ("\r\n", "\r", ",\n", "\n\n", "\n  \n", "\n,,\n", "\n-,,-\n")
        ),
        ROWS.replace("\n", "\r\n", 1),
        ROWS.replace(",Oslo", ',  "Oslo"'),
        ROWS.rstrip(),
        "\ufeff" + ROWS,
    ],
)
def test_ways_of_saving_one_table(load_text, text):
    loaded = load_text(text)
    assert (loaded.only, loaded.notes) == (TABLE, "")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Sales report\n\n" + ROWS, "above the header"),
        ("Sales, by city\nExported:,2024-01-31\n" + ROWS, "above the header"),
        ("sep=;\n" + ROWS.replace(",", ";"), "above the header"),
        ("Place,Place,Money\n" + ROWS, "above the header"),
        (ROWS.replace("\n", "\n,,EUR\n", 1), "units"),
        (ROWS.replace("\n2", "\nid,city,amount\n2"), "repeat the header"),
        (ROWS + "Total,,35\n", "totals"),
        (ROWS + ",合计,35\n", "totals"),
        (ROWS + ",,35\n", "totals"),
        (ROWS + "Grand Total,,36\n\nSource: our books\n", "totals"),
    ],
)
def test_rows_that_are_not_data_are_skipped_with_a_note(load_text, text, note):
    loaded = load_text(text)
    assert loaded.only == TABLE
    assert note in loaded.notes


def test_export_details_above_a_table_of_two_columns(load_text):
    loaded = load_text("Report,Sales\nOwner,Finance\n\ncity,amount\nOslo,10\nLima,25\n")
    assert loaded.only == {"city": ["Oslo", "Lima"], "amount": [10, 25]}


def test_a_company_called_total_is_data(load_text):
    loaded = load_text("name,amount\nShell,10\nEni,25\nTotal,7\n")
    assert loaded.only["amount"] == [10, 25, 7]
    assert "kept 'Total' in data row 3" in loaded.notes


def test_a_row_that_is_the_sum_by_chance_is_data(load_text):
    assert load_text("a,b\n1,1\n2,2\n3,3\n").only["b"] == [1, 2, 3]


def test_subtotals_are_pointed_out(load_text):
    assert "counts them twice" in load_text("city,n\nOslo,1\nNorway Total,1\nLima,5\n").notes


@pytest.mark.parametrize(
    ("text", "table"),
    [
        (",city\n0,Oslo\n1,Lima\n", {"column_1": [0, 1], "city": ["Oslo", "Lima"]}),
        ("a,A\n1,2\n", {"a": [1], "A_2": [2]}),
        ("city,2023,2024\nOslo,1,2\n", {"city": ["Oslo"], "2023": [1], "2024": [2]}),
        (
            ",2023,,2024,\nk,a,b,a,b\nx,1,2,3,4\n",
            {"k": ["x"], "2023 a": [1], "2023 b": [2], "2024 a": [3], "2024 b": [4]},
        ),
        ("name\nOslo\nLima\n", {"name": ["Oslo", "Lima"]}),
        ("a,b\nx,y\nz,\n", {"a": ["x", "z"], "b": ["y", None]}),
        ('a,b\n"x\ny","say ""hi"""\n', {"a": ["x\ny"], "b": ['say "hi"']}),
        ("rowid,c0,v\n5,x,1\n9,y,2\n", {"rowid": [5, 9], "c0": ["x", "y"], "v": [1, 2]}),
        ("a,b\n", {"a": [], "b": []}),
    ],
)
def test_headers(load_text, text, table):
    assert load_text(text).only == table


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("1,Oslo,10\n2,Lima,25\n", "row 1 holds values such as '1'.*Add a header row"),
        (ROWS + "3,Paris, France,7\n", "line 4 has 4 fields, but the header has 3"),
        (ROWS + "3,Rome,1\n" * 200 + "3,Paris, France,7\n", "line 204 has 4 fields"),
        (ROWS + '3,"Paris,7\n4,Rome,1\n', "line 4: .*Close each quote"),
        (",".join(f"c{n}" for n in range(2001)), "over 2,000 columns"),
    ],
    ids=range(6),
)
def test_a_broken_file_is_refused_with_its_place(load_text, text, message):
    with pytest.raises(ConfigError, match=message):
        load_text(text)


def test_a_cut_off_line_is_pointed_out(load_text):
    loaded = load_text(ROWS + "3,Ro")
    assert loaded.only["amount"] == [10, 25, None]
    assert "first line 4" in loaded.notes
