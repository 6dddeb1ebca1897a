"""Groups the unanswered questions, for a reader who sees all the data.

An unknown word may be a name or a value that is hidden from someone else. To show it to them would
give it away, and so would leaving it out.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

from steward.agent.memory.lessons import mentions
from steward.agent.tasks.answer import Gap
from steward.audit.entry import Entry
from steward.bot.service.conversations import Conversations
from steward.bot.service.quality.clearance import Clearance
from steward.bot.service.turns import Turn
from steward.bot.service.unanswered.ledger import Row, State
from steward.bot.service.unanswered.names import Meaning, Names
from steward.bot.service.unanswered.settling import question_answered
from steward.catalog.words import name_key, value_key
from steward.core.errors import ConfigError
from steward.policy.request import SystemSubject
from steward.policy.whole_access import sees_all_data

MAX_QUESTIONS_LISTED = 1_000
CAUSES = {
    "unknown_word": "Unknown word",
    "asked_back": "Asked back",
    "refused": "Refused",
    "failed": "Failed",
}
# The refusals that wider access lifts.
ACCESS_RULES = ("unknown_subject", "masked", "partial_rows", "metrics_only", "shared_rule")
_STILL_STOPS = "Its words are known now, and it still gets no answer."

FixKind = Literal["synonym", "value", "metric", "access", "none"]


class Fix(NamedTuple):
    kind: FixKind
    means: str = ""  # what the word is a name for
    value: str = ""
    table: str = ""  # with `sql` and `filter`, a new metric
    sql: str = ""
    filter: str = ""
    name: str = ""  # the word to save, where it is not the group's own


class Case(NamedTuple):
    row: Row
    turn: Turn
    gap: Gap
    meant: Meaning | None = None  # what its asker went on to use
    lacks: str = ""  # what the word names, if its asker does not see all of that

    @property
    def is_waiting(self) -> bool:
        return self.row.state == State.OPEN


@dataclass(frozen=True)
class Group:
    cause: str
    word: str  # as it was last typed
    why: str  # what Steward replied, where no word is the cause
    cases: list[Case]  # the newest first
    ids: list[str]  # any of them finds the group, and none holds its words

    @property
    def id(self) -> str:
        return self.ids[-1]

    @property
    def people(self) -> int:
        return len({case.turn.asker for case in self.cases})

    @property
    def waiting(self) -> int:
        return sum(case.is_waiting for case in self.cases)

    @property
    def evidence(self) -> list[tuple[Meaning, int]]:
        """Returns what askers went on to use, with how many people did, the commonest first."""
        chosen = dict.fromkeys((case.meant, case.turn.asker) for case in self.cases)
        return Counter(meant for meant, _ in chosen if meant).most_common()

    @property
    def fix(self) -> Fix:
        """Returns the likeliest fix, filled in as far as there is evidence."""
        gap = self.cases[0].gap
        if gap.rule in ACCESS_RULES or any(case.lacks for case in self.cases):
            return Fix("access")
        if not self.word or "<" in self.word:  # a placeholder for personal data
            return Fix("none")
        for meant, _ in self.evidence:
            return Fix("value" if meant.value else "synonym", *meant)
        kinds: dict[str, FixKind] = {"measure": "metric", "field": "synonym", "value": "value"}
        is_first = gap.words[0] == self.word
        return Fix(kinds[gap.stands_for] if is_first else "synonym")


class NotForThem(ConfigError):
    def __init__(self) -> None:
        super().__init__(
            "The inbox is for stewards who see every table, row and column, since a word that "
            "Steward did not know could name any of them."
        )


class Inbox:
    def __init__(self, conversations: Conversations, reader: Entry, is_operator: bool) -> None:
        """An operator of the command line sees every question, as they do every trace."""
        self.conversations, self.reader = conversations, reader
        project = conversations.project
        self.clearance = None if is_operator else Clearance(project, reader.subject)
        access = None if is_operator else conversations.access(reader.subject)
        if not (is_operator or (access and sees_all_data(access))):
            raise NotForThem
        self.names = Names(access or project.policies.system_access(SystemSubject("catalog")))
        self._lacks, self._names_of = cache(self._lacking), cache(self._asker_names)

    def groups(self) -> list[Group]:
        """Returns first those that the most people asked. Each look is audited."""
        conversations = self.conversations
        look = replace(self.reader, kind="trace_read", details={"read": "inbox"})
        conversations.project.audit.append(look)
        found: dict[tuple[str, ...], list[tuple[str, str, Case]]] = defaultdict(list)
        rows = conversations.unanswered.rows(State.OPEN, State.SETTLED, limit=MAX_QUESTIONS_LISTED)
        for row in rows:
            turn = conversations.turns.get(row.answer_id)
            if turn is None or (gap := turn.answer.gap) is None:
                continue
            if self.clearance and not self.clearance.sees_turn(turn):
                continue
            case = Case(row, turn, gap, self._meant(row, gap))
            words = {
                name_key(value_key(word).split()) or word: (place, word)
                for place, word in enumerate(gap.words)
                if not row.known >> place & 1 and turn.answer.status == "clarify"
            }
            for key, (place, word) in words.items():
                meant = case.meant if len(gap.words) == 1 else None
                with_word = case._replace(meant=meant, lacks=self._lacks(row.person, word))
                found["unknown_word", "", key].append((f"{row.answer_id}.{place}", word, with_word))
            if not words:
                found[(*self._cause(turn, gap), gap.rule)].append((row.answer_id, "", case))
        groups = [
            Group(cause, held[0][1], why, [each[2] for each in held], [each[0] for each in held])
            for (cause, why, _), held in found.items()
        ]
        groups.sort(key=lambda group: (-group.people, -group.waiting, -len(group.cases)))
        return groups

    def group(self, name: str) -> Group:
        """Finds one by its id or its word. One that is hidden looks like one that is gone."""
        key = name_key(value_key(name).split())
        for group in self.groups():
            if name in group.ids or (key and name_key(value_key(group.word).split()) == key):
                return group
        raise ConfigError("The inbox has no such questions, or no longer. See `steward inbox`.")

    def dismiss(self, group: Group) -> None:
        """Its questions leave the inbox, and get no late answer."""
        ids = [case.row.answer_id for case in group.cases]
        details = {"read": "inbox", "dismissed": ids}
        self.conversations.project.audit.append(
            replace(self.reader, kind="trace_read", details=details)
        )
        for each in ids:
            self.conversations.unanswered.move(each, State.OPEN, State.SETTLED, state=State.CLOSED)

    def reply_in(self, turn: Turn) -> str:
        """Returns what Steward said in a turn that the reader sees, if they may read that too."""
        text = self.conversations.project.pii.protect(turn.answer.text)[0]
        if turn.answer.status == "failed":  # its id and its record's number would split the group
            text = re.sub(rf"{turn.answer.id}|\d+", "…", text)
        return "" if self.clearance and turn.answer.personal else text

    def _cause(self, turn: Turn, gap: Gap) -> tuple[str, str]:
        status = turn.answer.status
        if gap.words and status == "clarify":
            return "asked_back", _STILL_STOPS
        return "asked_back" if status == "clarify" else status, self.reply_in(turn)

    def _meant(self, row: Row, gap: Gap) -> Meaning | None:
        later = self.conversations.turns.get(row.followed_by or "") if gap.words else None
        if later is None or (self.clearance and not self.clearance.sees_message(later)):
            return None
        asked, reworded = gap.asked["text"], question_answered(later)
        # If the wording stayed, the message between taught the word.
        meant = self.names.put_in(asked, later.question if reworded == asked else reworded)
        return meant or _value_typed_in(later, asked)

    def _lacking(self, person: str, word: str) -> str:
        """Returns what the word names for the reader, if it names nothing for its asker."""
        meanings = self.names.meanings(word)
        theirs = self._names_of(person) if meanings else None
        return meanings[0].name if meanings and not (theirs and theirs.meanings(word)) else ""

    def _asker_names(self, person: str) -> Names | None:
        access = self.conversations.access(person)
        return Names(access) if access else None


def _value_typed_in(later: Turn, asked: str) -> Meaning | None:
    """Returns the value that the later message adds, which the value index may not hold."""
    task = later.answer.task or {}
    for condition in task.get("filters", ()) if task.get("kind") == "query" else ():
        field = condition["field"]
        for value in map(str, condition.get("values", ())):
            if mentions(later.question, value) and not mentions(asked, value):
                return Meaning(".".join(filter(None, (field.get("table"), field["name"]))), value)
    return None
