"""What a model is told before it starts: only what the asker may see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlglot import exp

from steward.agent.context import Earlier
from steward.agent.intent import Field
from steward.agent.memory.lessons import Lesson, Memory
from steward.agent.periods import DAY
from steward.agent.review.demands import Demands, told
from steward.agent.understand.meanings import Meanings
from steward.agent.understand.tokens import Tokens
from steward.agent.work import Work
from steward.catalog.disclosure import Disclosure
from steward.catalog.model import Column, ColumnRef, Metric, Table
from steward.catalog.words import value_key

MAX_TABLES = 20
MAX_TABLES_FOUND = 5
MAX_COLUMNS = 80
MAX_NAMES = 60
MAX_EXAMPLES = 3
MAX_NOTES = 5
MAX_SAMPLES = 3
LONGEST_SAMPLE = 30


def reference(field: Field) -> str:
    return f"{field.table}.{field.name}" if field.table else field.name


class Briefing:
    def __init__(self, work: Work, meanings: Meanings, tokens: Tokens, memories: Sequence[Memory]):
        self._work, self._view, self._meanings = work, work.view, meanings
        self._disclosure = Disclosure(work.access.catalog, work.view)
        self._tokens, self._memories = tokens, memories
        self._shares = work.settings.model.share_rows
        names = [*self._tables_for(tokens), *self._view.table_names(MAX_TABLES)]
        # In a fixed order, so that a server can reuse its work on the prompt's opening.
        self._tables = self._named(sorted(list(dict.fromkeys(names))[:MAX_TABLES]))
        self.told_of = list(self._tables)
        work.tracer.add("context", "tables", tables=[table.name for table in self._tables])

    def schema(self, *, for_sql: bool) -> str:
        """The part that stays the same from one question to the next."""
        dimensions = (d for d in self._view.dimensions()[:MAX_NAMES] if "SELECT" not in d.sql)
        # The overview is free text about everything, so it needs access to everything.
        overview = self._view.conventions.overview.strip() if self._view.sees_everything() else ""
        sections = {
            "About the data": filter(None, [overview]),
            "Metrics": (self._metric(metric, for_sql) for metric in self._metrics()),
            "Dimensions": (
                _line(d.name, d.sql if for_sql else "", d.description, d.synonyms)
                for d in dimensions
            ),
            "Tables": (self._table(table, for_sql) for table in self._tables),
            "Joins (many rows to one)": _joins(self._tables) if for_sql else (),
        }
        return _text(sections)

    def for_form(self) -> str:
        values = self._values(self._tokens, for_sql=False)
        return _text({"Values named in the question": values, "Notes from the team": self._notes()})

    def particulars(self, demands: Demands, earlier: Sequence[Earlier]) -> str:
        work, period = self._work, demands.period
        dates = [f"- Today is {work.today()}."]
        if period and period.start:
            dates.append(f"- The question's period starts on {period.start}.")
        if period and period.end:
            dates.append(f"- The question's period ends before {period.end + DAY}.")
        corrections = (
            f"- {measure.metric} counts only rows where {told(work, condition)}"
            for measure in demands.measures
            for condition in measure.filters
        )
        sections = {
            "Dates": dates,
            "Notes from the team": [*self._notes(), *corrections],
            "Questions that were answered correctly": self._examples(),
            "Earlier results in this thread": (
                f"- {result.name}({', '.join(result.columns)}): {result.question}"
                for result in earlier
            ),
            "Values named in the question": self._values(self._tokens, for_sql=True),
        }
        return _text(sections)

    def found(self, tokens: Tokens) -> str:
        """What some more words lead to."""
        tables = self._named(self._tables_for(tokens)[:MAX_TABLES_FOUND])
        known = [table.name for table in tables if table in self._tables]
        self.told_of += tables
        self._work.tracer.add("context", "tables", tables=[table.name for table in tables])
        sections = {
            "Tables that are listed above": (f"- {name}" for name in known),
            "Tables": (self._table(t, True) for t in tables if t.name not in known),
            "Joins (many rows to one)": _joins(t for t in tables if t.name not in known),
            "Values": self._values(tokens, for_sql=True),
        }
        return _text(sections)

    def _metrics(self) -> list[Metric]:
        named = {term.name for token in self._tokens for term in token.terms}
        metrics = self._view.metrics()
        chosen = sorted(metrics, key=lambda metric: metric.name not in named)[:MAX_NAMES]
        return [metric for metric in metrics if metric in chosen]

    def _metric(self, metric: Metric, for_sql: bool) -> str:
        parts = {"": metric.formula or metric.sql, "FROM": metric.table, "WHERE": metric.filter}
        time = self._work.definitions.tree(metric.time).find_all(exp.Column)
        if all(self._view.column(node.table, node.name) for node in time):
            parts["dated by"] = metric.time
        sql = " ".join(f"{word} {part}".strip() for word, part in parts.items() if part)
        # A subquery may name tables that the asker cannot see.
        is_shown = for_sql and "SELECT" not in sql
        return _line(metric.name, sql if is_shown else "", metric.description, metric.synonyms)

    def _tables_for(self, tokens: Tokens) -> list[str]:
        definitions = self._work.definitions
        homes = []
        for token in tokens:
            homes += self._meanings.tables(token)
            homes += [t for m in self._meanings.metrics(token) for t in definitions.tables(m)]
            fields = [field for _, field in self._meanings.fields(token)]
            homes += map(definitions.home, [*fields, *(value.field for value in token.values)])
        near = [table for home in homes for table in self._view.reachable(home)]
        return list(dict.fromkeys([*homes, *near]))

    def _named(self, names: Iterable[str]) -> list[Table]:
        return list(filter(None, map(self._disclosure.table, names)))

    def _table(self, table: Table, for_sql: bool) -> str:
        columns = (self._column(table, column, for_sql) for column in table.columns[:MAX_COLUMNS])
        key = f"One row for each {', '.join(table.key)}." if table.key and for_sql else ""
        return _line(f"{table.name}({', '.join(columns)})", "", f"{key} {table.description}", ())

    def _column(self, table: Table, column: Column, for_sql: bool) -> str:
        remarks = [column.description] if column.description else []
        if not self._work.access.sees_clear(table.name, column.name):
            remarks.append("masked")
        if for_sql and self._shares and column.kind == "text" and not column.pii:
            samples = self._view.some_values(ColumnRef(table.name, column.name), MAX_SAMPLES)
            if samples := [sample for sample in samples if len(sample) <= LONGEST_SAMPLE]:
                self._work.naming.cite(table.name, [column.name])
                remarks.append(f"e.g. {', '.join(map(repr, samples))}")
        name = exp.to_identifier(column.name).sql(self._view.dialect)
        return f"{name} {column.type}" + (f" ({'; '.join(remarks)})" if remarks else "")

    def _values(self, tokens: Tokens, for_sql: bool) -> Iterator[str]:
        definitions = self._work.definitions
        for token in tokens.of_kind("value"):
            for value in (v for v in token.values if not definitions.is_personal(v.field)):
                dimension = definitions.dimension(value.field)
                self._work.naming.field(value.field)  # cites it
                name = (dimension.column or dimension.sql) if for_sql else reference(value.field)
                stored = value.values if self._shares else (token.text,)
                yield f"- {token.text!r}: {name} is {' or '.join(map(repr, stored))}"

    def _notes(self) -> list[str]:
        notes = [memory.lesson for memory in self._memories if memory.lesson.kind == "note"]
        return [f"- {note.phrase}" for note in self._cited(notes[-MAX_NOTES:])]

    def _examples(self) -> list[str]:
        if not self._shares:  # their SQL holds values
            return []
        words = set(value_key(self._work.request.question).split())
        examples = [memory.lesson for memory in self._memories if memory.lesson.kind == "example"]
        examples.sort(key=lambda lesson: -len(words.intersection(value_key(lesson.phrase).split())))
        chosen = self._cited(examples[:MAX_EXAMPLES])
        return [f"- {example.phrase}\n  {' '.join(example.sql.split())}" for example in chosen]

    def _cited(self, lessons: Sequence[Lesson]) -> Sequence[Lesson]:
        for lesson in lessons:
            for table, columns in lesson.sources.items():
                self._work.naming.cite(table, columns)
        return lessons


def _joins(tables: Iterable[Table]) -> list[str]:
    return [f"- {join.condition}" for table in tables for join in table.joins if not join.backwards]


def _text(sections: Mapping[str, Iterable[str]]) -> str:
    listed = ((title, list(lines)) for title, lines in sections.items())
    return "\n\n".join("\n".join([f"{title}:", *lines]) for title, lines in listed if lines)


def _line(name: str, sql: str, description: str, synonyms: Sequence[str]) -> str:
    also = f"Also called: {', '.join(synonyms)}." if synonyms else ""
    return " ".join(filter(None, ["-", name, sql and f"= {sql}.", description.strip(), also]))
