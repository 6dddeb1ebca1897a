"""Between the arguments of `steward policy` and the store, and from there to the terminal."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import typer

from steward.bot.cli.common import open_project, operator, print_json, warn
from steward.bot.service import activation
from steward.bot.service.project import Project
from steward.core.documents import read_text
from steward.core.errors import ConfigError
from steward.policy.admin.check import policy_warnings
from steward.policy.admin.cleared_tags import cleared_tag_warnings
from steward.policy.admin.explain import Explanation
from steward.policy.admin.preview import Change, preview
from steward.policy.admin.slips import NO_ADMIN, has_admin
from steward.policy.directory.headings import names_id
from steward.policy.directory.people import Roll, read_people
from steward.policy.directory.sync import Movement
from steward.policy.directory.warehouse import read_table
from steward.policy.file import PolicyFile, parse_policy

MAX_LISTED = 20


@contextmanager
def open_unsynced(root: Path) -> Iterator[Project]:
    """With the catalog up to date, and any edit to policy.yaml not yet imported."""
    with open_project(root, refresh=False) as project:
        version = project.catalogs.current().version
        warnings = project.import_catalog_files()
        for warning in (*warnings, *cleared_tag_warnings(project.policies, version)):
            warn(warning)
        yield project


@contextmanager
def open_for_policy(root: Path) -> Iterator[Project]:
    """With both files imported, or else the last good versions of them."""
    with open_unsynced(root) as project:
        for warning in project.import_policy_file():
            warn(warning)
        yield project


def read_revision(project: Project, revision: int | Path) -> tuple[str, str]:
    """Its name and its text."""
    if isinstance(revision, Path):
        return str(revision), read_text(revision)
    return f"Version {revision}", project.policies.text(revision)


def activate(project: Project, text: str, source: str, reason: str, *, as_json: bool) -> None:
    before = project.policies.head()
    version, backed_up = activation.activate(
        project, text, source, f"operator:{operator()}", reason
    )
    if backed_up:
        warn(backed_up)
    state = project.policies.state_of(parse_policy(text, source))
    warnings = policy_warnings(state)
    if before.version and not has_admin(state):
        earlier = parse_policy(project.policies.text(before.version), source)
        if has_admin(project.policies.state_of(earlier)):
            warnings.insert(0, NO_ADMIN)
    if as_json:
        print_json({"version": version, "warnings": warnings})
        return
    for warning in warnings[:MAX_LISTED]:
        warn(warning)
    if len(warnings) > MAX_LISTED:
        warn(f"And {len(warnings) - MAX_LISTED:,} more. `steward policy check` lists them all.")
    already = " already" if version == before.version else ""
    typer.echo(f"Version {version} of the policy is{already} active.")


def read_roll(project: Project, policy: PolicyFile, source: Path | str) -> Roll:
    if isinstance(source, Path):
        from steward.knowledge_ingest.files.directory import read_export

        listing = read_export(source, lambda heading: names_id(heading, policy.directory))
    else:
        listing = read_table(project.gateway, project.catalogs.current(), source, operator())
    return read_people(listing, policy, project.dialect)


def show_diff(project: Project, old: int | Path, new: int | Path, *, as_json: bool) -> None:
    if new == 0:
        raise ConfigError("There is no version 0 of the policy. See `steward policy history`.")
    old_name, old_text = read_revision(project, old) if old else ("No policy", "")
    new_name, new_text = read_revision(project, new)
    before = parse_policy(old_text, old_name) if old else PolicyFile()
    if isinstance(new, Path):
        after = project.policies.checked(new_text, new_name)
    else:  # it was valid for the catalog of its day
        after = parse_policy(new_text, new_name)
    texts = (old_text.splitlines(), new_text.splitlines())
    lines = list(difflib.unified_diff(*texts, old_name, new_name, lineterm=""))
    changes = list(preview(project.policies.state_of(before), project.policies.state_of(after)))
    if as_json:
        print_json({"diff": lines, "changes": [asdict(change) for change in changes]})
    else:
        echo(*lines, *([""] if lines else []))
        show_changes(changes)


def show_changes(changes: Sequence[Change]) -> None:
    for change in changes:
        detail = f": {change.detail}" if change.detail else ""
        echo(f"{change.subject} {change.effect} {change.what}{detail}")
    if not changes:
        echo("Nobody's access changes.")


def show_movement(roll: Roll, moved: Movement) -> None:
    echo(f"Read {roll.headings}.", f"People listed: {len(roll.people):,}.")
    for what, ids in asdict(moved).items():
        listed = ", ".join(ids[:MAX_LISTED] + ["…"] * (len(ids) > MAX_LISTED))
        echo(f"{what.capitalize()}: {len(ids):,}" + (f" ({listed})." if ids else "."))


def show_explanation(explanation: Explanation) -> None:
    echo(f"{explanation.subject} {explanation.standing}.")
    if explanation.roles:
        downloads = "May" if explanation.may_download else "May not"
        echo(
            f"Roles now, with inherited ones: {', '.join(explanation.roles)}. {downloads} download."
        )
    if explanation.agent_rows_per_day:
        echo(f"Their agents may get {explanation.agent_rows_per_day:,} rows a day.")
    for verdict in explanation.verdicts:
        echo(f"{'Yes' if verdict.allowed else 'No'}: {verdict.reason}.")
        echo(*(f"  {grant}" for grant in verdict.grants))


def echo(*lines: str) -> None:
    """Names come from files and from the warehouse, and a terminal must not act on them."""
    for line in lines:
        typer.echo("".join(c if c.isprintable() else "\ufffd" for c in line))
