"""What files, chat history and recordings share: read what changed, and keep access in step."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from steward.audit.entry import Entry
from steward.bot.service.library import Library
from steward.bot.service.sources import Job
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.passages import LONGEST_HEADING, Offered, clean, passages_of

FIRST_READER = "admin"  # as in the policy that `steward init` writes
MAX_RULES_TOLD = 10


class Shelving:
    def __init__(self, job: Job) -> None:
        self._job, project = job, job.project
        self.library = Library(project, Entry("", "system:ingest", "system"))
        self.known = {document.origin: document for document in self.library.store.every()}
        self._given = self.library.lists.checked(job.source.access)
        admin = project.policies.identify(FIRST_READER)
        self._default = [f"user:{admin}"] if admin else []
        self._lists = self.library.lists.every()
        self._seen: set[str] = set()
        self._failed: list[str] = []
        self._closed = 0

    def origin(self, path: Path) -> str:
        """From the project's folder if it is inside, so that the project can be moved."""
        whole, root = path.parent.resolve() / path.name, self._job.project.root.resolve()
        whole = whole.resolve() if path.is_dir() else whole
        whole = whole.relative_to(root) if whole.is_relative_to(root) else whole
        return whole.as_posix().encode(errors="backslashreplace").decode()

    @contextmanager
    def reporting(self, origin: str) -> Iterator[None]:
        """What cannot be read keeps its last text."""
        try:
            yield
        except ConfigError as error:
            self._failed.append(origin)
            self._job.summary.errors.append(f"Cannot read {origin}: {error}")

    def take(self, offered: Offered) -> None:
        project, before = self._job.project, self.known.get(offered.origin)
        given = [] if offered.is_private else self._given
        self._seen.add(offered.origin)
        # Before its text, so that those who lose access never see the new one.
        if before and given and given != before.given_access:
            self._grant(before.id, given, given)
        elif before and given and given != self._lists[before.id]:
            self._warn(f"{offered.origin} keeps the list that `steward documents access` gave it.")
        with self.reporting(offered.origin):
            digest = f"{offered.digest()} {project.settings.pii.language_model}"
            if before and before.digest == digest:
                self._count("unchanged")
                return
            content = offered.read()
            passages = passages_of(content.paragraphs, project.pii.scrub)
            title = project.pii.scrub(clean(content.title))[:LONGEST_HEADING]
            document = self.library.put(offered.origin, title, digest, passages)
            self._count("changed" if before else "added")
            if not passages:
                self._warn(f"{offered.origin} has no text.")
            if not before:
                self._grant(document, given or self._default, given)
                self._closed += not given

    def drop_missing(self, is_of_kind: Callable[[str], bool]) -> None:
        root = self.origin(self._job.root)
        for origin, document in self.known.items():
            is_kept = origin in self._seen or any(_within(origin, at) for at in self._failed)
            if not is_kept and _within(origin, root) and is_of_kind(origin):
                self.library.remove(document)
                self._count("removed")

    def finish(self) -> None:
        job, notes = self._job, self._job.summary.notes
        if self._closed:
            who = f"Only {FIRST_READER}" if self._default else "Nobody"
            notes.append(
                f"{who} may read {self._closed:,} new document(s). "
                "Open them with `steward documents access`."
            )
        if warning := self.library.index(lambda *done: job.progress("Embedding passages", *done)):
            self._warn(warning)
        job.progress("Looking for rules")
        new, gone = self.library.read_rules(
            [document for document in self.library.store.every() if document.origin in self._seen]
        )
        for memory in (memory for memory in gone if memory.approved_by):
            self._warn(f"Its document no longer says so, so this rule is withdrawn: {memory.text}.")
        notes += [
            f"Rule found: {rule} To apply and show it to everyone: "
            f"steward memory approve {rule.memory.id}"
            for rule in new[:MAX_RULES_TOLD]
        ]
        notes += ["`steward documents rules` lists the rest."] if len(new) > MAX_RULES_TOLD else []

    def _grant(self, document: int, readers: list[str], given: list[str]) -> None:
        self.library.share([document], readers)
        self.library.store.remember(document, given_access=given)

    def _count(self, what: str) -> None:
        counts = self._job.summary.counts
        counts[what] = counts.get(what, 0) + 1

    def _warn(self, warning: str) -> None:
        self._job.summary.warnings.append(warning)


def _within(origin: str, folder: str) -> bool:
    return not origin.startswith("slack:") and Path(origin).is_relative_to(folder)
