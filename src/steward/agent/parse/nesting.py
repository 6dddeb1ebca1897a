"""Stops a question whose test or ranking is of one group, while it asks to see another."""

from collections.abc import Mapping

from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Token
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef


def check_nesting(
    wording: Wording, meanings: Meanings, draft: Draft, bound: Mapping[Token, Measure | Field]
) -> None:
    """In "players of teams with over 5 wins" the test is of each team, not of each pair."""
    groups = {
        token: field
        for token in draft.names("group")
        if isinstance(field := bound.get(token), Field) and not token.lead & {"by", "each"}
    }
    subjects = [draft.rank.subject] if draft.rank and draft.rank.subject else []
    for tested in (token for token in draft.names("measure") if token.test):
        subjects += [token for token in groups if token.start < tested.start][-1:]
    for subject in subjects:
        if subject not in groups or "and" in subject.lead:
            continue
        for token, field in groups.items():
            if token.start < subject.start and not settles(meanings, groups[subject], field):
                raise NotUnderstood(
                    wording.say("not_placed", words=wording.say("quoted", text=token.text))
                )


def settles(meanings: Meanings, subject: Field, other: Field) -> bool:
    """Each subject has one value of the other field, so the pairs are the subjects."""
    definitions, root = meanings.definitions, meanings.root(subject)
    if isinstance(root, ColumnRef):
        table = definitions.table(root.table)
        is_row = root.column == table.label or tuple(table.key) == (root.column,)
        if is_row and definitions.reaches(root.table, other):
            return True
    return definitions.same(subject, other)
