"""Tries a fix on the questions of a group, and then saves it or gives it as a patch."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlglot import exp

from steward.agent.parse.parser import Parser
from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.intent import Field
from steward.bot.service.curation import Curator, NeedsReview, Trial
from steward.bot.service.curation.counted_rows import starting_filter
from steward.bot.service.help_requests import file_request
from steward.bot.service.history import shown_by
from steward.bot.service.unanswered.inbox import Case, Fix, Group, Inbox
from steward.bot.service.unanswered.retrying import is_answer, try_again, words_known
from steward.catalog.edits import Entries
from steward.catalog.model import ColumnRef
from steward.catalog.view import CatalogView
from steward.catalog.words import value_key
from steward.core.errors import ConfigError
from steward.policy.file import Duty

MAX_QUESTIONS_TRIED = 20  # the newest of a group; each is a query as its asker


class Tried(NamedTuple):
    """How one question fares with the fix. It holds no figure and no row."""

    case: Case
    outcome: Literal["answered", "partly", "unanswered", "hidden"]  # partly: a word is known now
    detail: str = ""  # how it is read, or why it stops


class Saved(NamedTuple):
    tried: list[Tried]
    version: int | None = None
    patch: str = ""
    why_not: str = ""


class Fixer:
    def __init__(self, inbox: Inbox, group: Group, duties: Collection[Duty] | None) -> None:
        """`duties` is None for an operator of the command line."""
        self._inbox, self._group, self._view = inbox, group, inbox.names.view
        self._project, reader = inbox.conversations.project, inbox.reader
        self._curator = Curator(self._project, reader, duties)
        self._operator = reader.operator if duties is None else reader.subject

    def completed(self, fix: Fix) -> Fix:
        """Returns the fix with a new metric's filter in full, to show and to save."""
        if fix.kind != "metric":
            return fix
        return fix._replace(
            filter=starting_filter(self._parser().queries, fix.table, fix.sql, fix.filter)
        )

    def why_no_patch(self, fix: Fix) -> str:
        """Returns why there is none, where a patch is the only way."""
        return "" if self._curator.saves else self._curator.why_no_patch(self._entries(fix))

    def try_out(self, fix: Fix) -> list[Tried]:
        with self._curator.try_out(self._entries(fix)) as trial:
            return [self._tried(case, trial) for case in self._group.cases[:MAX_QUESTIONS_TRIED]]

    def save(self, fix: Fix) -> Saved:
        """A fix that is seen to help no question is not saved."""
        tried, entries = self.try_out(fix), self._entries(fix)
        if all(each.outcome == "unanswered" for each in tried):
            return Saved(tried, why_not="It helps none of these questions, so it was not saved.")
        try:
            version = self._curator.save(entries)
        except NeedsReview as reason:
            return Saved(tried, patch=self._curator.patch(entries), why_not=str(reason))
        self._inbox.conversations.unanswered.hurry([c.row.answer_id for c in self._group.cases])
        return Saved(tried, version)

    def request_access(self) -> list[int]:
        """Files one request for each person who waits, and returns their numbers."""
        if self._group.fix.kind != "access":
            raise ConfigError("Nothing shows that access is what these questions lack.")
        numbers = []
        cases = (c for c in self._group.cases if c.is_waiting and (c.lacks or not self._group.word))
        for case in {case.turn.asker: case for case in cases}.values():
            # Its asker did not hand the question to the admins, so they get only the names.
            needs = case.lacks or ", ".join(filter(self._view.table, case.turn.answer.sources))
            text = f"{self._operator} asks on their behalf for access to {needs or 'Steward'}."
            turn = case.turn.model_copy(update={"question": text})
            surface = self._inbox.reader.surface
            numbers.append(file_request(self._project, "access", turn, surface, self._operator)[0])
        return numbers

    def _tried(self, case: Case, trial: Trial) -> Tried:
        answer = try_again(trial.project.analyst, case.row, case.turn, self._operator)
        if not self._sees(case, answer):
            return Tried(case, "hidden")
        if is_answer(answer):
            reading = "" if answer.personal else self._project.pii.protect(answer.reading)[0]
            return Tried(case, "answered", reading)
        learned = words_known(case.turn.answer, answer) & ~case.row.known
        is_nearer = learned and answer.status == "clarify" and answer.gap and answer.gap.words
        why = self._inbox.reply_in(case.turn.model_copy(update={"answer": answer}))
        return Tried(case, "partly" if is_nearer else "unanswered", why)

    def _sees(self, case: Case, answer: Answer) -> bool:
        """The asker may see personal data or documents that the steward does not."""
        if (clearance := self._inbox.clearance) is None:
            return True
        shown = shown_by(answer, self._inbox.conversations.access(case.row.person))
        return clearance.sees_turn(case.turn.model_copy(update={"answer": answer, "shown": shown}))

    def _entries(self, fix: Fix) -> Entries:
        word, view = " ".join((fix.name or self._group.word).split()), self._view
        if not value_key(word) or "<" in word:
            raise ConfigError("Give the word that people are to ask by.")
        if fix.kind == "metric":
            return self._new_metric(word, fix)
        if fix.kind == "value":
            return self._value_name(word, fix)
        names = {"synonyms": [word]}
        if metric := view.metric(fix.means):
            return {"metrics": {metric.name: names}}
        if dimension := view.dimension(fix.means):
            return {"dimensions": {dimension.name: names}}
        if table := view.table(fix.means):
            return {"tables": {table.name: names}}
        column = _column(view, fix.means, "metric, dimension, table or table.column")
        return {"tables": {column.table: {"columns": {column.column: names}}}}

    def _new_metric(self, word: str, fix: Fix) -> Entries:
        if not (fix.table and fix.sql):
            raise ConfigError("A metric needs a table and its SQL, such as sum(amount).")
        name = "_".join(word.lower().split())
        if self._view.metric(name):  # an edit would replace it
            raise ConfigError(f"There is a metric called {name} already.")
        body = {"table": fix.table, "sql": fix.sql, "filter": fix.filter}
        return {"metrics": {name: {key: text for key, text in body.items() if text}}}

    def _value_name(self, word: str, fix: Fix) -> Entries:
        view = self._view
        if dimension := view.dimension(fix.means):
            values = {self._spelling(Field(name=dimension.name), fix.value): [word]}
            return {"dimensions": {dimension.name: {"values": values}}}
        column = _column(view, fix.means, "dimension or table.column")
        if view.dimension(name := self._inbox.names.field_of(column)):
            return self._value_name(word, fix._replace(means=name))
        # Only a dimension has names for values, so the column becomes one.
        field, name = Field(table=column.table, name=column.column), column.column
        if view.dimension(name):
            name = f"{column.table}_{name}".replace(".", "_")
        sql = exp.column(column.column, *reversed(column.table.split("."))).sql(view.dialect)
        values = {self._spelling(field, fix.value): [word]}
        return {"dimensions": {name: {"sql": sql, "values": values}}}

    def _spelling(self, field: Field, value: str) -> str:
        """Looks the value up in the data: a misspelt one would answer with none."""
        parser = self._parser()
        if parser.queries.definitions.is_personal(field):
            raise ConfigError("That column holds personal data, which the catalog never keeps.")
        found = parser.finder.search(field, [value]).get(value_key(value), [])
        if not found:
            raise ConfigError(f"No row that you can see has '{value[:200]}' as its {field.name}.")
        spellings = list(map(str, found[0].values))
        return value if value in spellings else spellings[0]

    def _parser(self) -> Parser:
        analyst, reader = self._project.analyst, self._inbox.reader
        if self._inbox.clearance:
            return analyst.parser_for(Question("", reader.subject, reader.surface))
        return Parser(analyst.own_queries("ingest"))


def _column(view: CatalogView, name: str, wanted: str) -> ColumnRef:
    owner, _, last = name.rpartition(".")
    table = view.table(owner)
    if not (table and (column := table.column(last))):
        raise ConfigError(f"'{name[:200]}' is no {wanted} that you can see.")
    return ColumnRef(table.name, column.name)
