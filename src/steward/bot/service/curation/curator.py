"""What one person may do with an edit: try it out, save it, or take it as a patch."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from steward.audit.entry import Entry
from steward.bot.service.curation.join_check import Checked, checked_joins
from steward.bot.service.curation.names import check_names
from steward.bot.service.curation.patches import Patcher
from steward.bot.service.curation.rights import NAMED, NEW_WORDS, BeyondAccess, Rights
from steward.bot.service.curation.trial import Trial
from steward.bot.service.project import Project
from steward.catalog import edits
from steward.catalog.edits import Conflict, Edit, Entries
from steward.catalog.layers import Key, in_effect, key_of
from steward.catalog.merge import ANNOTATIONS, rank_of
from steward.catalog.snapshot import Snapshot
from steward.catalog.unsaved import Unsaved
from steward.catalog.written import Written
from steward.core.errors import ConfigError
from steward.policy.admin.catalog_edits import moves_followed_rows, scans_less, widenings
from steward.policy.file import Duty
from steward.policy.request import Request, SystemSubject


class NeedsReview(ConfigError):
    """The edit fits, but this person may not save it. They can take it as a patch."""


class Curator:
    """Each method takes entries as `catalog.edits` describes them, and raises a `ConfigError`
    that the person may be shown.
    """

    def __init__(self, project: Project, who: Entry, duties: Collection[Duty] | None) -> None:
        """`duties` is None for an operator of the command line, who could edit the files."""
        if duties is not None and Duty.STEWARD not in duties:
            raise ConfigError("This needs the steward duty. A policy admin can give it.")
        self._project, self._who, self._duties = project, who, duties
        self._store = project.catalogs
        self._operator = who.operator if who.surface == "cli" and who.operator else who.subject

    @property
    def saves(self) -> bool:
        """Whether edits are saved here at all. If not, offer `patch`."""
        return self._project.settings.console.managed != "git"

    def try_out(self, entries: Entries, based_on: int | None = None) -> Trial:
        with self._edit(entries, based_on) as edit:
            after = edits.unsaved(self._store, edit)
            # These would show the steward more in the trial itself.
            if not self._may_widen and (reason := self._opens_to_them(after)):
                raise NeedsReview(reason)
            return Trial(self._project, after, self._operator)

    def save(self, entries: Entries, based_on: int | None = None) -> int:
        """Returns the version in use afterwards. `based_on` is the one that the person saw."""
        self._check_joins(entries, based_on)
        with self._edit(entries, based_on) as edit:

            def check(before: Snapshot, after: Unsaved) -> None:
                edit.check(before, after)
                if reason := self.why_not_saved(after):
                    raise NeedsReview(reason)

            return edits.save(
                self._store, self._project.audit, self._who, replace(edit, check=check)
            )

    def why_not_saved(self, after: Unsaved) -> str:
        """Returns why the edit that leads to this catalog has to go by a file; empty if not."""
        if not self.saves:
            return "The catalog is managed in git, so this is not saved here."
        if after.adds_words and (rights := self._rights()) and not rights.sees_all_data:
            return f"{NEW_WORDS} Pass the change on to one."
        if self._may_widen:
            return ""
        policy, before = self._project.policies.active_policy(), self._store.version(after.version)
        if reasons := dict.fromkeys(widenings(policy, before, after)):
            is_reviewed = self._project.settings.console.second_approver
            way = "" if is_reviewed else "by a steward who is also a policy admin, or "
            return f"{' '.join(reasons)} That could open data, so it is saved {way}in a file."
        return ""

    def patch(self, entries: Entries, based_on: int | None = None) -> str:
        """Returns the edit as a patch to the files, for `git apply`. Nothing is saved."""
        with self._edit(entries, based_on) as edit:
            after = edits.unsaved(self._store, edit)
        self.checked_joins(after)
        return self._patch(entries)

    def why_no_patch(self, entries: Entries) -> str:
        """Returns why an edit that has been tried out cannot be had as a patch; empty if it can."""
        try:
            self._patch(entries)
        except ConfigError as error:
            return str(error)
        return ""

    def checked_joins(self, after: Unsaved) -> list[Checked]:
        """Checks on the data each join that a trial's catalog adds. Raises if one is wrong."""
        subject = SystemSubject("catalog") if self._duties is None else self._who.subject
        request = Request(subject, self._who.surface or "system", self._who.operator)
        return checked_joins(self._project.gateway, request, after)

    def export(self) -> str:
        """Returns a patch that writes the saved edits into the files, which then replace them."""
        saved = self._store.written(self._store.current().version, ANNOTATIONS)
        if (rights := self._rights()) and not rights.may_read(saved, (e.body for e in saved)):
            raise BeyondAccess
        return self._patcher().patch(saved)

    @property
    def _may_widen(self) -> bool:
        is_alone = not self._project.settings.console.second_approver
        return self._duties is None or (Duty.ADMIN in self._duties and is_alone)

    def _check_joins(self, entries: Entries, based_on: int | None) -> None:
        """Before the catalog is locked, since it may take a while."""
        if entries.get("joins"):
            with self._edit(entries, based_on) as edit:
                after = edits.unsaved(self._store, edit)
            self.checked_joins(after)

    def _opens_to_them(self, after: Unsaved) -> str:
        policy, before = self._project.policies.active_policy(), self._store.version(after.version)
        if scans_less(before, after) or moves_followed_rows(policy, before, after):
            return f"{self.why_not_saved(after)} It cannot be tried out before that."
        return ""

    @contextmanager
    def _edit(self, entries: Entries, based_on: int | None) -> Iterator[Edit]:
        self._project.import_catalog_files()
        if (rights := self._rights()) is None:
            yield Edit(entries, based_on)
            return
        given = edits.entries_in(entries)
        check_names(rights, given, self._definitions())
        try:
            yield Edit(
                entries,
                based_on,
                rights.view.visibility,
                lambda before, after: rights.check_change(given, before, after),
            )
        except (BeyondAccess, Conflict, NeedsReview):
            raise
        except ConfigError as error:
            raise rights.as_told(error) from None

    def _rights(self) -> Rights | None:
        if self._duties is None:
            return None
        return Rights(self._project.policies.access(self._who.subject))

    def _definitions(self) -> dict[Key, Entries]:
        """Returns each metric and dimension as it is written."""
        found: dict[Key, list[Written]] = defaultdict(list)
        written = self._store.written(self._store.current().version, sections=NAMED)
        for entry in sorted(written, key=lambda each: (rank_of(each.file), each.file)):
            found[key_of(entry)].append(entry)
        return {key: body for key, rows in found.items() if (body := in_effect(rows))}

    def _patch(self, entries: Entries) -> str:
        given = edits.entries_in(entries)
        if rights := self._rights():
            rights.check_readable(given, self._definitions())
        return self._patcher().patch(given)

    def _patcher(self) -> Patcher:
        rights = self._rights()
        may_read = rights.may_read if rights else lambda entries, lines: True
        return Patcher(self._store, self._project.catalog_folder, may_read)
