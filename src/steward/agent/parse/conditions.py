"""Turns a question's values and tested names into filters."""

from collections.abc import Iterator, Sequence

from steward.agent.parse.draft import Draft
from steward.agent.parse.fields import FieldPicker, merged
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Token
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Filter
from steward.catalog.terms import Fit


class Conditions:
    def __init__(
        self, queries: Queries, meanings: Meanings, picker: FieldPicker, draft: Draft
    ) -> None:
        self._queries, self._meanings, self._picker, self._draft = queries, meanings, picker, draft
        self._definitions = queries.definitions

    def filters(self, used: Sequence[Field]) -> tuple[Filter, ...]:
        filters = [*self._of_values(used), *map(self._of_name, self._draft.names("condition"))]
        return merged(filters, self._definitions.same)

    def _of_values(self, used: Sequence[Field]) -> Iterator[Filter]:
        for tokens in self._lists():
            # Values that are listed together belong to one field if they can.
            shared = set.intersection(*({v.field for v in token.values} for token in tokens))
            if not shared and any(
                self._draft.tokens.before(t).has("or") and not t.negated for t in tokens
            ):
                raise NotUnderstood(self._queries.wording.say("no_alternatives"))
            chosen: list[Field] = []
            for token in tokens:
                token.values = tuple(v for v in token.values if v.field in shared) or token.values
                neighbour = self._neighbour(tokens)
                near = self._meanings.subjects(neighbour) if neighbour else []
                value = self._picker.valued(token, near, chosen if shared and chosen else used)
                if neighbour and neighbour.role == "qualifier" and not token.owner:
                    self._check_belongs(neighbour, token, value.field, near)
                chosen.append(value.field)
                if value.alike:
                    alike = (
                        self._queries.wording.say("quoted", text=other) for other in value.alike
                    )
                    self._queries.wording.note(
                        "spelt_alike", values=self._queries.wording.listed(alike)
                    )
                self._queries.tracer.lessons_used += filter(None, [value.lesson])
                yield Filter(field=value.field, values=value.values, negated=token.negated)

    def _lists(self) -> list[list[Token]]:
        lists: list[list[Token]] = []
        for token in self._draft.tokens.of_kind("value"):
            tokens = self._draft.tokens
            is_linked = tokens.before(token).has("and", "or", "versus")
            before = tokens.before(token, "and", "or", "versus")
            if is_linked and lists and before is lists[-1][-1]:
                lists[-1].append(token)
            else:
                lists.append([token])
        return lists

    def _neighbour(self, values: list[Token]) -> Token | None:
        """The name that the values describe: "French suppliers", "suppliers in France"."""
        tokens = self._draft.tokens
        names = (tokens.after(values[-1]), tokens.before(values[0], "prep", "with", "is", "not"))
        described = (
            name for name in names if name.kind == "name" and not name.lead & {"by", "each"}
        )
        return next((name for name in described if self._meanings.subjects(name)), None)

    def _check_belongs(self, name: Token, token: Token, field: Field, tables: list[str]) -> None:
        home = self._definitions.home(field)
        view = self._queries.view
        if any(view.routes(table, home) for table in tables):
            return
        # A line's own columns describe its header too, but its other headers' do not.
        if name.start > token.start and self._meanings.metrics(name):
            return
        text = self._queries.wording.say("not_its_value", value=token.text, name=name.text)
        raise NotUnderstood(text)

    def _of_name(self, token: Token) -> Filter:
        fields = self._meanings.fields(token)
        if token.missing:
            field = self._picker.named(token, fields)
            return Filter(field=field, test="missing", negated=token.negated)
        if token.test is None:
            field = self._picker.named(token, [(Fit.WHOLE, f) for f in self._meanings.flags(token)])
            column = self._definitions.column(field)
            yes = True if column and column.kind == "boolean" else 1
            return Filter(field=field, values=(yes,), negated=token.negated)
        test, numbers = token.test
        numeric = [
            (fit, field)
            for fit, field in fields
            if (column := self._definitions.column(field)) is None
            or column.kind in ("integer", "decimal")
        ]
        if not numeric or any(number.percent for number in numbers):
            raise NotUnderstood(self._queries.wording.say("not_comparable", text=token.text))
        values = tuple(number.value for number in numbers)
        field = self._picker.named(token, numeric)
        return Filter(field=field, test=test, values=values, negated=token.negated)
