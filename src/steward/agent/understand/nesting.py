"""Stops a question whose test or ranking is of one group, while it asks to see another."""

from collections.abc import Mapping

from steward.agent.asking import NotUnderstood
from steward.agent.intent import Field, Intent, Measure
from steward.agent.understand.draft import Draft
from steward.agent.understand.meanings import Meanings
from steward.agent.understand.tokens import Token
from steward.agent.work import Work
from steward.catalog.model import ColumnRef


def check_nesting(
    work: Work, meanings: Meanings, draft: Draft, bound: Mapping[Token, Measure | Field]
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
            if token.start < subject.start and not _settles(meanings, groups[subject], field):
                raise NotUnderstood(
                    work.say("not_placed", words=work.say("quoted", text=token.text))
                )


def only_describe(
    meanings: Meanings, intent: Intent, subject: Token, bound: Mapping[Token, Measure | Field]
) -> bool:
    """In "town of the team with the most wins" the towns do not split the ranking."""
    ranked = bound.get(subject)
    if not isinstance(ranked, Field) or "prep" not in subject.lead:
        return False
    described = [
        f
        for token, f in bound.items()
        if token.start < subject.start and not token.lead & {"by", "each"}
    ]
    others = (group for group in intent.groups if group != ranked)
    return all(group in described and _settles(meanings, ranked, group) for group in others)


def _settles(meanings: Meanings, subject: Field, other: Field) -> bool:
    """Each subject has one value of the other field, so the pairs are the subjects."""
    definitions, root = meanings.definitions, meanings.root(subject)
    if isinstance(root, ColumnRef):
        table = definitions.table(root.table)
        is_row = root.column == table.label or tuple(table.key) == (root.column,)
        if is_row and definitions.reaches(root.table, other):
            return True
    return definitions.same(subject, other)
