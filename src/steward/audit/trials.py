"""Work that is done with a person's access, but without them."""

from dataclasses import replace
from typing import TypeVar

from steward.audit.entry import Entry

# eval: golden questions, a memory's trial and `policy test`.
# curation: someone confirms another person's answer, or edits their memory.
TRIAL_SURFACES = ("eval", "curation")
RUN_AS = "run_as"  # the key in a record's details that names the person

E = TypeVar("E", bound=Entry)


def attributed(entry: E) -> E:
    """Returns a trial's entry in the name of whoever ran it. Other entries stay as they are.

    The person whose access it used moves to `details["run_as"]`. The log does this to every
    entry, and the pages do it to records that were written before the log did.
    """
    if entry.surface not in TRIAL_SURFACES or RUN_AS in entry.details:
        return entry
    if entry.subject.startswith("system:"):
        return entry
    details = {**entry.details, RUN_AS: entry.subject}
    return replace(entry, subject=entry.operator or "system:eval", details=details)


def who(entry: Entry) -> str:
    """Names who acted, for a list of records: `ann`, `ann (by CLIENT)` or `sam (trial as ann)`."""
    if entry.client:
        return f"{entry.subject} (by {entry.client})"
    entry = attributed(entry)
    person = entry.details.get(RUN_AS)
    return f"{entry.subject} (trial as {person})" if person else entry.subject
