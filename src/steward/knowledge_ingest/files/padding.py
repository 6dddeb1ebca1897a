"""Whole numbers that a workbook shows with leading zeros, such as 02134 in the format 00000.

The library that reads the cells gives no formats, so those come from the workbook's XML.
"""

import operator
import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

Padded = dict[tuple[int, int], str]  # what is shown, by row and column from 0

_STYLES = "xl/styles.xml"
_LITERAL = r'"[^"]*"|\\.|[-+/:() ]'
_MASK = re.compile(rf"(?:[0#]|{_LITERAL})+")
_SECTION = re.compile(r"(?:\[([<>]=?)(\d+)\])?(.*)")
_COLOUR_OR_SPACING = re.compile(r"\[(?![<>=])[^]]*\]|[_*].")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def padded_cells(archive: ZipFile) -> dict[str, Padded]:
    """Returns them by sheet. Most workbooks have no such format, and their sheets are not read."""
    formats = _padding_formats(archive)
    found = {}
    for name, part in _sheet_parts(archive) if formats else ():
        with archive.open(part) as sheet:
            found[name] = {
                place: text
                for place, style, number in _whole_numbers(sheet)
                if style in formats and (text := _shown(number, formats[style]))
            }
    return found


def column_number(letters: str) -> int:
    """Returns 1 for A, and 27 for AA."""
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _padding_formats(archive: ZipFile) -> dict[str, str]:
    """Returns the formats that pad, by the number of each style that has one."""
    if _STYLES not in archive.namelist():
        return {}
    styles = fromstring(archive.read(_STYLES))
    codes = {
        entry.get("numFmtId"): code
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if _shown(1, code := entry.get("formatCode", ""))
    }
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): codes[key] for number, key in enumerate(used) if key in codes}


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Yields each sheet's name, and its path in the archive."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        for target in (targets[link] for key, link in sheet.items() if key.endswith("}id")):
            yield sheet.get("name", ""), target[1:] if target.startswith("/") else f"xl/{target}"


def _whole_numbers(sheet: IO[bytes]) -> Iterator[tuple[tuple[int, int], str, int]]:
    """Yields the place, style and value of each. A row or cell with no address follows the last."""
    row_number = 0
    for _, row in iterparse(sheet):
        if not row.tag.endswith("}row"):
            continue
        row_number, column = int(row.get("r", row_number + 1)), 0
        for cell in row:
            column = column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
            digits = cell.findtext("{*}v", "").removesuffix(".0")
            if cell.get("t", "n") == "n" and digits.isdecimal():
                yield (row_number - 1, column - 1), cell.get("s", "0"), int(digits)
        row.clear()


def _shown(number: int, code: str) -> str | None:
    """Returns the number as the format shows it, or None if that format pads nothing."""
    sections = (_SECTION.match(part) for part in _COLOUR_OR_SPACING.sub("", code).split(";"))
    fitting = (s[3] for s in sections if s and (not s[1] or _TESTS[s[1]](number, int(s[2]))))
    mask = next(fitting, "")
    parts = re.findall(rf"[0#]|{_LITERAL}", mask)
    if not _MASK.fullmatch(mask) or parts.count("0") < 2:
        return None
    places = [at for at, part in enumerate(parts) if part in ("0", "#")]
    shown = [part.removeprefix("\\").strip('"') for part in parts]
    digits = str(number)
    for at in reversed(places):
        taken = digits if at == places[0] else digits[-1:]
        shown[at], digits = taken or parts[at].strip("#"), digits[:-1]
    return "".join(shown)
