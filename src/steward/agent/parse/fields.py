"""Picks the fields that names and values mean, and turns conditions on them into filters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import TypeVar

from steward.agent.compile.joins.links import links_to
from steward.agent.parse.attachment import check_alternatives
from steward.agent.parse.draft import Draft
from steward.agent.parse.everyday.statuses import confirm_status_of_other
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.offers import Unplaced, doubt
from steward.agent.parse.tokens import Token, Value
from steward.agent.parse.units.converting import filter_as_meant
from steward.agent.parse.ways import through
from steward.agent.queries.queries import Queries
from steward.agent.scope.populations import root_key
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Filter
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit
from steward.catalog.words import name_words, value_key

T = TypeVar("T")


def narrowed(items: Sequence[T], test: Callable[[T], object]) -> list[T]:
    """Those that pass, or all of them if none does."""
    return [item for item in items if test(item)] or list(items)


def told_apart(options: Iterable[tuple[str, str, T]]) -> dict[str, T]:
    """By label. Options of different origins that share one get their origins beside it."""
    listed = list(options)
    origins = Counter(label for label, _ in {(label, origin) for label, origin, _ in listed})
    return {
        label if origins[label] == 1 else f"{label} ({origin})": option
        for label, origin, option in listed
    }


class FieldPicker:
    def __init__(self, wording: Wording, meanings: Meanings, tables: Sequence[str]) -> None:
        """`tables` are those whose rows the question measures or lists."""
        self._wording, self._meanings, self._tables = wording, meanings, tables
        self._definitions = wording.definitions

    def named(self, token: Token, candidates: Sequence[tuple[Fit, Field]]) -> Field:
        if not candidates:
            raise NotUnderstood(self._wording.say("not_a_field", text=token.text))
        candidates = [(fit, self._counted_things(token, field)) for fit, field in candidates]
        # A steward's word for one way to a table says nothing of rows that cannot take that way.
        tables = {
            f.table for fit, f in candidates if f.entity and fit is Fit.WHOLE and self.reaches(f)
        }
        candidates = [
            (fit, f)
            for fit, f in candidates
            if not (f.entity and f.via and f.table in tables) or self.reaches(f)
        ]
        # A person's own name for something is never passed over for a column of that name.
        if not any(fit is Fit.CURATED for fit, _ in candidates):
            whole = narrowed(
                candidates, lambda hit: hit[0] <= Fit.CURATED_PART or hit[1].table in self._tables
            )
            candidates = narrowed(whole, lambda hit: self.reaches(hit[1]))
        fields = self._nearest(narrowed(best(candidates), self.reaches))
        own = [field for field in fields if field.table in self._tables]
        if len(fields) > 1 and not own:
            fields += [f for _, f in candidates if f.table in self._tables and f not in fields]
        return self._pick(token, {field: field for field in own or fields})

    def _counted_things(self, token: Token, field: Field) -> Field:
        """Returns the key of the things that a metric counts, if its own column is out of reach."""
        definitions = self._definitions
        metrics = map(definitions.metric, self._meanings.metrics(token))
        if field not in map(definitions.counted, metrics) or self.reaches(field):
            return field
        root = root_key(definitions, field)
        return root if self.reaches(root) else field

    def valued(self, token: Token, near: Iterable[str], used: Sequence[Field]) -> Value:
        """`near` are the tables that the words beside it name; `used`, the question's fields."""
        definitions = self._definitions
        values = {value.field: value for value in token.values}
        fields = narrowed(list(values), self.reaches)
        if token.text.isupper():  # a code, which stray lower-case values do not rival
            fields = narrowed(
                fields, lambda f: token.text in values[f].values or values[f].is_alias
            )
        aliased = [field for field in fields if values[field].is_alias]
        fields = narrowed(fields, lambda field: definitions.home(field) in near)
        fields = narrowed(fields, lambda field: any(definitions.same(field, u) for u in used))
        if aliased:
            is_elsewhere = not set(aliased) & set(fields) and not token.owner
            return self._pick(token, {f: values[f] for f in aliased + fields * is_elsewhere})
        homes = set(map(definitions.home, used))
        if any(not field.table for field in fields):
            fields = [field for field in fields if not field.table or field.table in homes]
        fields = self._nearest(fields)
        own = [f for f in fields if f.table in self._tables and not self._meanings.is_label(f)]
        endings = {name_words(field.name)[-1] for field in fields if name_words(field.name)}
        fields = own if own and len(endings) == 1 else fields
        value = self._pick(token, {field: values[field] for field in fields})
        is_pointed_at = definitions.home(value.field) in near or value.field in used
        if len(fields) == 1 and not (token.owner or value.lesson or is_pointed_at):
            self._confirm_over_filtered_twin(token, value.field)
        return value

    def _confirm_over_filtered_twin(self, token: Token, field: Field) -> None:
        """The value may be meant for a like-named dimension, in rows that the asker cannot see."""
        wording, ending = self._wording, name_words(field.name)[-1:]
        for twin in wording.view.dimensions():
            is_filtered = not all(wording.access.sees_all_rows(read.table) for read in twin.reads)
            other = Field(name=twin.name)
            is_alike = name_words(twin.name)[-1:] == ending and other != field
            if is_filtered and is_alike and self.reaches(other):
                name = wording.field(field)
                text = wording.say(
                    "not_in_your", text=token.text, twin=wording.field(other), name=name
                )
                wording.choices.pick(f"twin:{value_key(token.text)}", text, {name: 1}, confirm=True)

    def reaches(self, field: Field) -> bool:
        return all(self._definitions.reaches(table, field) for table in self._tables)

    def has_several(self, field: Field) -> bool:
        """Whether one of the question's rows can have several values of the field."""
        return any(links_to(self._definitions, table, field) for table in self._tables)

    def through(self, named: Sequence[str], field: Field) -> Field:
        return through(self._wording, self._tables, named, field)

    def is_own_key(self, field: Field) -> bool:
        """Whether it is the key of the rows that the question measures or lists."""
        column = self._definitions.dimension(field).column
        if column is None or column.table not in self._tables:
            return False
        return tuple(self._definitions.table(column.table).key) == (column.column,)

    def _nearest(self, fields: Sequence[Field]) -> list[Field]:
        """Of a key and the foreign keys to it, which hold the same values, the nearest."""

        def distance(field: Field) -> int:
            home = self._definitions.home(field)
            routes = (r for table in self._tables for r in self._wording.view.routes(table, home))
            return min(map(len, routes), default=len(self._meanings.joins(field)))

        alike: dict[object, list[Field]] = {}
        for field in fields:
            alike.setdefault((self._meanings.root(field), field.via), []).append(field)
        nearest = [best((distance(f), f) for f in group) for group in alike.values()]
        entities = {field.table for field in fields if field.entity}
        return [
            field
            for group in nearest
            for field in narrowed(group, lambda f: not f.table)
            if not any(join.one in entities for join in self._meanings.joins(field))
        ] or list(fields)

    def _pick(self, token: Token, options: dict[Field, T]) -> T:
        if len(options) == 1:
            return next(iter(options.values()))
        wording = self._wording
        plain = [wording.field(field) for field in options]
        in_full = len(set(plain)) < len(plain) or len({field.table for field in options}) > 1
        labels = told_apart(
            (
                wording.field(f, in_full=in_full and not self._is_telling(f, plain)),
                f.table or f.name,
                option,
            )
            for f, option in options.items()
        )
        key, text = f"field:{value_key(token.text)}", wording.say("which", text=token.text)
        # A word that is only a part of these names may mean none of them.
        is_guess = token.kind == "name" and self._meanings.fit(token) is Fit.PART
        model_first = not self._is_persons_choice(token, list(options))
        with doubt() if is_guess else nullcontext():
            return wording.choices.pick(key, text, labels, confirm=True, model_first=model_first)

    def _is_persons_choice(self, token: Token, fields: Sequence[Field]) -> bool:
        """Whether it is between joins, dates or what people defined, which no sentence settles."""
        return (
            (token.kind == "name" and self._meanings.fit(token) is Fit.CURATED)
            or sum(self._definitions.dimension(field).curated for field in fields) > 1
            or len({field.via for field in fields}) > 1
            or all(map(self._meanings.is_time, fields))
        )

    def _is_telling(self, field: Field, names: list[str]) -> bool:
        name = self._wording.field(field)
        return " " in name and names.count(name) == 1


def merged(filters: Iterable[Filter], same: Callable[[Field, Field], bool]) -> tuple[Filter, ...]:
    """Several values of one field are alternatives."""
    result: list[Filter] = []
    for new in filters:
        for position, old in enumerate(result):
            alike = (old.test, new.test, old.negated) == ("in", "in", new.negated)
            if alike and same(old.field, new.field):
                values = tuple(dict.fromkeys((*old.values, *new.values)))
                result[position] = old.model_copy(update={"values": values})
                break
        else:
            result.append(new)
    return tuple(result)


class Conditions:
    def __init__(
        self, queries: Queries, meanings: Meanings, picker: FieldPicker, draft: Draft
    ) -> None:
        self._queries, self._meanings, self._picker, self._draft = queries, meanings, picker, draft
        self._definitions = queries.definitions

    def filters(self, used: Sequence[Field]) -> tuple[Filter, ...]:
        of_values = dict(self._of_values(used))
        fields = {token: condition.field for token, condition in of_values.items()}
        check_alternatives(self._queries.wording, self._draft, fields)
        filters = list(of_values.values())
        for token in self._draft.names("condition"):
            filters.append(condition := self._of_name(token))
            if token.needs_value:
                filters.append(Filter(field=condition.field, test="missing", negated=True))
        return merged(filters, self._definitions.same)

    def _of_values(self, used: Sequence[Field]) -> Iterator[tuple[Token, Filter]]:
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
                confirm_status_of_other(
                    self._queries.wording, self._meanings, self._draft.tokens, token, value.field
                )
                if not token.owner:
                    value = value._replace(field=self._picker.through(near, value.field))
                if value.field in chosen and value.field not in used:
                    self._check_not_both(token, value.field)
                chosen.append(value.field)
                if value.alike:
                    alike = (
                        self._queries.wording.say("quoted", text=other) for other in value.alike
                    )
                    self._queries.wording.note(
                        "spelt_alike", values=self._queries.wording.listed(alike)
                    )
                self._queries.tracer.lessons_used += filter(None, [value.lesson])
                yield token, Filter(field=value.field, values=value.values, negated=token.negated)

    def _check_not_both(self, token: Token, field: Field) -> None:
        """Listed values are alternatives only where a row cannot have both."""
        link, wording = self._draft.tokens.before(token), self._queries.wording
        is_compared = self._draft.marks & {"versus", "compare", "separately"}
        is_both = link.has("and") and link.text != "," and not (token.negated or is_compared)
        if is_both and self._picker.has_several(field):
            raise NotUnderstood(wording.say("both_or_either", field=wording.field(field)))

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
        if self._definitions.is_calendar(field):
            return
        home = self._definitions.home(field)
        view = self._queries.view
        # In "the course Algebra", the word may name `course_title` of another table, not `courses`.
        is_its_field = self._draft.tokens.before(token) is name and any(
            other == field for _, other in self._meanings.fields(name)
        )
        is_reached = any(view.routes(table, home) for table in tables)
        if is_reached and (home in tables or not is_its_field):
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
            if self._picker.is_own_key(field):  # every row has one, so it is rows that are missed
                raise Unplaced(self._queries.wording, [token])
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
        if not numeric:
            raise NotUnderstood(self._queries.wording.say("not_comparable", text=token.text))
        condition = Filter(
            field=self._picker.named(token, numeric), test=test, negated=token.negated
        )
        return filter_as_meant(self._queries, condition, token.text, numbers)
