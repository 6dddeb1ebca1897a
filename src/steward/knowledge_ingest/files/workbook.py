"""Excel workbooks: a table for each sheet that holds one."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.layout import HEAD_ROWS, find_layout
from steward.knowledge_ingest.files.padding import Padded, column_number, padded_cells
from steward.knowledge_ingest.files.stage import NATIVE
from steward.knowledge_ingest.files.store import Store, TableName

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000  # from A1 to the last row and column with a value
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')

Grid = list[list[str]]


def load_workbook(store: Store, path: Path) -> None:
    sheets, hidden = read_sheets(path)
    if errors := _count_errors(path):
        store.stage(path).note(f"has {errors:,} error(s) such as #DIV/0!, read as empty cells.")
    stem = store.stem(path)
    # A sheet that was a table stays one when it has lost its rows, so that the loss is seen.
    tables = {
        name: grid
        for name, grid in sheets.items()
        if _is_table(grid) or store.has_table(f"{stem}_{name}")
    }
    tables = tables or dict([max(sheets.items(), key=lambda sheet: len(sheet[1]))])
    for name in (*hidden, *(name for name in sheets if sheets[name] and name not in tables)):
        reason = "is hidden" if name in hidden else "holds no table"
        store.stage(path).note(f"skipped the sheet '{name}', which {reason}.")
    for name, grid in tables.items():
        stage = store.stage(f"{path}, sheet '{name}'")
        layout = find_layout(stage, grid[:HEAD_ROWS])
        stage.fill(grid[layout.body :], layout.names)
        table = TableName(stem, name, is_only=len(tables) == 1)
        store.create_from_text(stage, table, layout.names)


def read_sheets(path: Path) -> tuple[dict[str, Grid], list[str]]:
    """Returns the cells of each visible sheet as text, and the names of the hidden sheets."""
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ConfigError(f"{path} unpacks to over 1 GB. Save its sheets as CSV.")
            for sheet in _sheet_xml(archive):
                _check_area(path, sheet)
            padded = padded_cells(archive)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            listed = book.sheets_metadata
            hidden = [s.name for s in listed if s.visible != SheetVisibleEnum.Visible]
            visible = [sheet.name for sheet in listed if sheet.name not in hidden]
            grids = {n: _grid(book.get_sheet_by_name(n), padded.get(n, {})) for n in visible}
            return grids, hidden
    except (BadZipFile, CalamineError, ParseError, KeyError) as error:
        raise ConfigError(
            f"{path} is not a readable workbook ({error}). If it was cut short, download it again. "
            "Otherwise save it as .xlsx, with no password."
        ) from None


def _count_errors(path: Path) -> int:
    """The reader gives such a cell as an empty one, so they are counted in the sheets' XML."""
    with ZipFile(path) as archive:
        return sum(sheet.count(b' t="e"') for sheet in _sheet_xml(archive))


def _sheet_xml(archive: ZipFile) -> Iterator[bytes]:
    return (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))


def _check_area(path: Path, sheet: bytes) -> None:
    """The reader allocates the whole rectangle, so one stray value could end the process."""
    last_row, last_column = 0, b""
    for column, row in map(re.Match.groups, _FILLED_CELL.finditer(sheet)):
        last_row, last_column = max(last_row, int(row)), max(last_column, column.rjust(3, b"@"))
    width = column_number(last_column.decode())
    if last_row * width > MAX_SHEET_CELLS:
        raise ConfigError(
            f"{path} has a sheet that spans over {MAX_SHEET_CELLS:,} cells, to row {last_row:,} "
            f"and column {last_column.decode().lstrip('@')}. Delete stray values, or use CSV."
        )


def _grid(sheet: CalamineSheet, padded: Padded) -> Grid:
    grid = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for (row_number, column), text in padded.items():
        grid[row_number][column] = text
    # A label merged down several rows belongs to each. A number does not: it would be summed twice.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(grid) and left < len(grid[top]):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = "" if grid[top][left].startswith(NATIVE) else grid[top][left]
    return grid


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        # A spreadsheet keeps 15 digits; the rest is the noise of binary fractions.
        return f"{NATIVE}{int(cell)}" if cell == int(cell) else f"{NATIVE}{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _is_table(grid: Grid) -> bool:
    return sum(sum(map(bool, row)) > 1 for row in grid[:HEAD_ROWS]) > 1
