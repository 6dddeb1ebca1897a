"""Writes edits into the catalog's files, as a patch that keeps their comments."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import SequenceMatcher, unified_diff
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from steward.catalog import folder as files
from steward.catalog.edits import writings
from steward.catalog.entries import Conventions
from steward.catalog.layers import (
    Entries,
    Place,
    in_effect,
    is_removal,
    is_whole,
    key_of,
    laid,
    leaves,
    nested,
    spelling_in,
    value_at,
)
from steward.catalog.merge import Rank, rank_of
from steward.catalog.store import CatalogStore
from steward.catalog.written import Written, cut
from steward.core.documents import dump_yaml, parse_yaml, read_text
from steward.core.errors import ConfigError
from steward.policy.admin.rewriting import rewritten

MayRead = Callable[[Iterable[Written], Iterable[str]], bool]  # of entries, and lines from them
_CONTEXT_LINES = (3, 2, 1)  # git takes no fewer


class Patcher:
    """An entry is changed in the file that has it. A new one goes in `edits.yaml`."""

    def __init__(self, store: CatalogStore, folder: Path, may_read: MayRead) -> None:
        """`may_read` is asked of the lines that a patch would quote around its changes."""
        self._store, self._folder, self._may_read = store, folder, may_read
        self._version = store.current().version
        with store.state.connect() as connection:
            self._imported = files.last_seen(connection)
        self._texts: dict[str, str | None] = {}
        self._documents: dict[str, Entries] = {}

    def patch(self, entries: Iterable[Written]) -> str:
        """Returns what `git apply` takes in the project's folder."""
        for entry in entries:
            self._write(entry)
        return "".join(self._diff(name) for name in sorted(self._documents))

    def _write(self, entry: Written) -> None:
        section, body = entry.section, json.loads(entry.body)
        found = writings(self._store, self._version, key_of(entry))
        found = [each for each in found if rank_of(each.file) < Rank.ANNOTATED]
        own = [each for each in found if rank_of(each.file) == Rank.PERSON]
        if section == "tables":
            for place, value in leaves(body):
                self._set(self._home_of(place, own), entry, nested([(place, value)]))
            return
        is_generated = len(own) < len(found)
        if is_removal(body) and section != "joins" and is_generated:
            raise ConfigError(f"{entry.name} was imported from another tool. Remove it there.")
        if not (is_whole(section, body) or own):  # a person's entry replaces an imported one whole
            if not found:
                return
            body = laid(section, in_effect(found), body)
        if is_removal(body) and not is_generated and (own or section != "joins"):
            body = None
        for file in [each.file for each in own] or ([self._new_file()] if body is not None else []):
            self._set(file, entry, body)

    def _home_of(self, place: Place, own: list[Written]) -> str:
        """Returns the file whose word on a table's key counts, or else a fitting one."""
        setting = [each for each in own if value_at(json.loads(each.body), place) is not None]
        fitting = setting or [each for each in own if self._is_open(each.file)]
        return fitting[-1].file if fitting else self._new_file()

    def _new_file(self) -> str:
        names = (f"edits_{n}.yaml" if n > 1 else "edits.yaml" for n in count(1))
        return next(name for name in names if self._is_free(name) or self._is_open(name))

    def _is_free(self, name: str) -> bool:
        return name not in self._imported and not (self._folder / name).exists()

    def _is_open(self, name: str) -> bool:
        if not (path := self._folder / name).exists():
            return False
        text = _plain(read_text(path))
        return self._may_quote(name, text, range(len(_lines(text))))

    def _may_quote(self, file: str, text: str, numbers: Collection[int]) -> bool:
        lines = _lines(text)
        shown = {number for number in numbers if lines[number].strip()}
        entries = (entry for entry, span in _spans(file, text) if not shown.isdisjoint(span))
        return self._may_read(entries, (lines[number] for number in shown))

    def _set(self, file: str, entry: Written, body: Any) -> None:
        """Lays the body over the file's entry. None deletes that entry."""
        document, section = self._document(file), entry.section
        if section == "conventions":
            document[entry.name] = body
            return
        if section == "joins":
            held = document[section] = list(document.get(section) or [])
            names = [key_of(each) for each in cut(file, {section: held})]
            at = names.index(key_of(entry)) if key_of(entry) in names else len(held)
            held[at : at + 1] = [] if body is None else [_as_typed(body, {})]
        else:
            entries = document[section] = document.get(section) or {}
            name = spelling_in(entries, entry.name)
            old = entries.get(name)
            if body is None:
                entries.pop(name, None)
            else:
                entries[name] = _as_typed(laid(section, old, body), old)
        if not document[section]:
            del document[section]

    def _document(self, file: str) -> Entries:
        if file not in self._documents:
            path = self._folder / file
            if not (path.exists() or self._is_free(file)):
                raise ConfigError(
                    "That is defined in a file which this server lacks, so there is no patch. "
                    "Make the change where the catalog's files are kept."
                )
            text = self._texts[file] = path.read_bytes().decode() if path.exists() else None
            self._documents[file] = _unshared(parse_yaml(_plain(text or ""), file) or {})
        return self._documents[file]

    def _diff(self, file: str) -> str:
        text, document = self._texts[file], self._documents[file]
        old = _plain(text or "")
        if parse_yaml(old, file):
            new = rewritten(old, document) if document else ""
        else:
            new = f"{old.rstrip()}\n".lstrip() + dump_yaml(document)
        if text and "\r\n" in text:
            new = new.replace("\n", "\r\n")
        mark = "\ufeff" if text and text.startswith("\ufeff") else ""
        path = f"{self._folder.name}/{file}"
        source = "/dev/null" if text is None else f"a/{path}\t"
        before, after = _lines(text or ""), _lines(mark + new)
        context = self._context(file, old, SequenceMatcher(None, before, after))
        lines = unified_diff(before, after, source, f"b/{path}\t", n=context)
        cut_short = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + cut_short for line in lines)

    def _context(self, file: str, text: str, changes: SequenceMatcher[str]) -> int:
        """Returns how many lines around each change the patch may quote."""
        for size in _CONTEXT_LINES:
            hunks = changes.get_grouped_opcodes(size)
            quoted = [number for hunk in hunks for number in range(hunk[0][1], hunk[-1][2])]
            if self._may_quote(file, text, quoted):
                return size
        raise ConfigError(
            "A patch would quote lines beside this change that name data which you do not see, so "
            "there is no patch. Pass the change on to whoever keeps the catalog's files."
        )


def _spans(file: str, text: str) -> Iterator[tuple[Written, range]]:
    """Yields each entry of the file with its lines, which include the comments around it."""
    document, lines = parse_yaml(text, file) or {}, _lines(text)
    entries = list(cut(file, json.loads(json.dumps(document, default=str))))
    nodes = []
    root = yaml.compose(text, yaml.CSafeLoader)
    for key, value in root.value if root and document else ():
        if key.value in Conventions.model_fields:
            nodes.append((key, value))
        else:
            nodes += (
                each if isinstance(each, tuple) else (each, each) for each in value.value or ()
            )
    if len(nodes) != len(entries):  # a merge key brings in entries from elsewhere
        yield from ((entry, range(len(lines))) for entry in entries)
        return
    for entry, (first, last) in zip(entries, nodes, strict=True):
        start, end = first.start_mark.line, last.end_mark
        while start and lines[start - 1].lstrip().startswith("#"):
            start -= 1
        ends_within = end.line < len(lines) and bool(lines[end.line][: end.column].strip())
        yield entry, range(start, max(end.line + ends_within, first.end_mark.line + 1))


def _as_typed(body: Any, old: Any) -> Any:
    """Returns the body with a list of one as that one, where people write it so."""
    if not isinstance(body, dict):
        return body
    typed = {}
    for key, value in body.items():
        was = old.get(key) if isinstance(old, dict) else None
        is_single = isinstance(value, list) and len(value) == 1
        is_bare = is_single and (key in ("many", "one") or was == value[0])
        typed[key] = value[0] if is_bare else _as_typed(value, was)
    return typed


def _unshared(value: Any) -> Any:
    """Returns a copy in which an alias no longer shares its anchor's value."""
    if isinstance(value, dict):
        return {key: _unshared(each) for key, each in value.items()}
    return [_unshared(each) for each in value] if isinstance(value, list) else value


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _lines(text: str) -> list[str]:
    """Splits at newlines only, as git does."""
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
