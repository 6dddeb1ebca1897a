"""Where a draft's replies are kept: in the project's files, in its state, or until a patch."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from itertools import count
from typing import Any, Protocol

import yaml

from steward.agent.evals.cases import read_cases
from steward.audit.entry import Entry
from steward.bot.service.curation import Curator, NeedsReview
from steward.bot.service.drafting.document import combined, with_entries
from steward.bot.service.project import Project
from steward.catalog.edits import writings
from steward.catalog.findings import Entries
from steward.catalog.layers import Key, adds_up, in_effect, is_removal, key_of, leaves, value_at
from steward.catalog.merge import ANNOTATIONS, Rank, rank_of
from steward.catalog.written import Written, cut
from steward.core.documents import parse_yaml, read_text, replace_file
from steward.core.errors import ConfigError

CATALOG_FILE = "catalog/drafted.yaml"
GOLDEN_FILE = "evals/drafted.yaml"
_GOLDEN_HEADER = """\
# Golden questions from `steward catalog draft`. Each has the SQL that a steward accepted, so
# `steward eval` fails if a later change to the catalog moves its answer.
"""

Case = dict[str, Any]


class Keeper(Protocol):
    @property
    def pending(self) -> Entries:
        """What has been kept, and is not in the catalog in use."""

    @property
    def cases(self) -> list[Case]:
        """The golden questions that have been kept, and are in no file."""

    def keep(self, entries: Entries, cases: list[Case]) -> None: ...


@dataclass
class InFiles:
    """For the command line, whose operator could edit the files."""

    project: Project
    curator: Curator
    who: Entry
    cases: list[Case] = field(default_factory=list)

    @property
    def pending(self) -> Entries:
        """With a shared state database, only `steward ingest` imports a file."""
        if self.project.settings.embedded:
            return {}
        return combined(parse_yaml(_text(self.project, CATALOG_FILE), CATALOG_FILE) or {})

    def keep(self, entries: Entries, cases: list[Case]) -> None:
        own: list[Entries] = []
        others: list[Entries] = []
        for each in cut("", entries):
            (others if self._is_written_elsewhere(each) else own).append(_as_entries(each))
        if others:  # only an edit can add to those without changing someone's file
            self.curator.save(combined(*others))
        if own:
            text = with_entries(_text(self.project, CATALOG_FILE), combined(*own), CATALOG_FILE)
            _write(self.project, CATALOG_FILE, text)
            self.project.refresh()
            note = json.dumps(combined(*own), ensure_ascii=False)
            version = self.project.catalogs.current().version
            record = replace(self.who, kind="catalog_change", details={"action": "draft"})
            self.project.audit.append(replace(record, note=note, catalog_version=version))
        if cases:
            _write(self.project, GOLDEN_FILE, _with_cases(_text(self.project, GOLDEN_FILE), cases))

    def _is_written_elsewhere(self, entry: Written) -> bool:
        store, name = self.project.catalogs, CATALOG_FILE.rpartition("/")[2]
        found = writings(store, store.current().version, key_of(entry))
        others = [each for each in found if each.file != name]
        if entry.section != "tables":
            least = Rank.PERSON if entry.section == "joins" else Rank.IMPORTED
            return any(rank_of(each.file) >= least for each in others)
        bodies = [json.loads(each.body) for each in others if rank_of(each.file) >= Rank.PERSON]
        places = [place for place, _ in leaves(json.loads(entry.body)) if not adds_up(place)]
        return any(value_at(body, place) is not None for body in bodies for place in places)


@dataclass
class InConsole:
    """Saves each reply as an edit. What cannot be saved here waits for a patch."""

    project: Project
    curator: Curator
    pending: Entries = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)

    @property
    def has_unsaved(self) -> bool:
        return bool(self.pending or self.cases)

    def keep(self, entries: Entries, cases: list[Case]) -> None:
        if entries and (self.pending or not self.curator.saves):
            self.pending = without_idle_removals(self.project, combined(self.pending, entries))
        elif entries:
            try:
                self.curator.save(entries)
            except NeedsReview:
                self.pending = entries
        if cases and not self.pending and self.curator.saves and self.project.settings.embedded:
            _write(self.project, GOLDEN_FILE, _with_cases(_text(self.project, GOLDEN_FILE), cases))
        else:
            self.cases += cases

    def patch(self) -> str:
        """Returns what `git apply` takes in the project's folder."""
        patch = self.curator.patch(self.pending) if self.pending else ""
        if not self.cases:
            return patch
        # A new file, since a patch quotes the lines of an old one, which others may have drafted.
        names = (GOLDEN_FILE.replace(".", f"_{n}." if n > 1 else ".") for n in count(1))
        name = next(name for name in names if not (self.project.root / name).exists())
        lines = [f"{line}\n" for line in _with_cases("", self.cases).split("\n")[:-1]]
        return patch + "".join(unified_diff([], lines, "/dev/null", f"b/{name}"))


def drafted(project: Project, pending: Entries) -> dict[str, Entries]:
    """Returns, as written, the metrics and dimensions that no file but the draft's defines."""
    store, sections = project.catalogs, ("metrics", "dimensions")
    own = (CATALOG_FILE.rpartition("/")[2], ANNOTATIONS)
    written: dict[Key, list[Written]] = defaultdict(list)
    for each in store.written(store.current().version, sections=sections):
        written[key_of(each)].append(each)
    found: Entries = {section: {} for section in sections}
    for rows in written.values():
        rows.sort(key=lambda each: rank_of(each.file))
        if all(each.file in own for each in rows) and (entry := in_effect(rows)):
            found[rows[0].section][rows[0].name] = entry
    return combined(found, {section: pending.get(section) for section in sections})


def without_idle_removals(project: Project, entries: Entries) -> Entries:
    """Returns them less each removal of something that never reached the catalog in use."""
    catalog = project.catalogs.current()
    find = {"metrics": catalog.metric, "dimensions": catalog.dimension}
    return entries | {
        section: {n: e for n, e in entries[section].items() if has(n) or not is_removal(e)}
        for section, has in find.items()
        if section in entries
    }


def golden_questions(project: Project) -> set[str]:
    """Returns the questions of the project's golden files that can be read."""
    found: set[str] = set()
    for path in (project.root / "evals").glob("*.yaml"):
        with suppress(ConfigError):
            found.update(case.question for case in read_cases(path))
    return found


def _as_entries(entry: Written) -> Entries:
    body = json.loads(entry.body)
    if entry.section == "conventions":
        return {entry.name: body}
    return {entry.section: [body] if entry.section == "joins" else {entry.name: body}}


def _with_cases(text: str, cases: list[Case]) -> str:
    blocks = yaml.safe_dump(cases, sort_keys=False, allow_unicode=True, width=100)
    return f"{text.rstrip()}\n{blocks}" if text.strip() else _GOLDEN_HEADER + blocks


def _text(project: Project, name: str) -> str:
    path = project.root / name
    return read_text(path) if path.exists() else ""


def _write(project: Project, name: str, text: str) -> None:
    try:
        replace_file(project.root / name, text.encode())
    except OSError as error:
        raise ConfigError(f"Cannot write {name}: {error.strerror}. Check its folder.") from error
