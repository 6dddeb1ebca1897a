"""Picks the measure that a name, with its function, means."""

from collections.abc import Sequence

from steward.agent.language import word_list
from steward.agent.parse.fields import narrowed, told_apart
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.offers import doubt
from steward.agent.parse.ratios.averages import is_average
from steward.agent.parse.tokens import Token
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Function, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit
from steward.catalog.words import name_words, value_key


class MeasurePicker:
    def __init__(
        self,
        wording: Wording,
        meanings: Meanings,
        needs: Sequence[Sequence[Field]],
        near: Sequence[str],
    ) -> None:
        """A measure should reach a field from each of `needs`, and belong to a table `near`."""
        self._wording, self._meanings, self._needs, self._near = wording, meanings, needs, near
        self._definitions = wording.definitions

    def pick(self, token: Token, *, confirm: bool = False) -> Measure:
        """`confirm` asks before a column is added up, even if that is the only reading."""
        options, is_sure = self._options(token)
        if not options:
            key = "no_such_function" if token.function else "not_a_measure"
            function = self._wording.say(f"{token.function or 'sum'}_of", name=token.text)
            raise NotUnderstood(self._wording.say(key, text=token.text, measure=function))
        definitions, wording = self._definitions, self._wording
        if not any(option.metric for option in options):
            options = narrowed(options, lambda m: set(definitions.tables(m)) <= set(self._near))
            options = narrowed(options, self._reaches_all)
            homes = self._meanings.refined([definitions.tables(m)[0] for m in options])
            options = [option for option in options if definitions.tables(option)[0] in homes]
        if is_sure and len(options) == 1 and not (confirm and options[0].of and not token.taught):
            return options[0]
        in_full = len({tuple(definitions.tables(option)) for option in options}) > 1
        labels = told_apart(
            (wording.measure(m, in_full=in_full), m.metric or definitions.tables(m)[0], m)
            for m in options
        )
        key = f"measure:{value_key(token.text)}"
        if len(labels) > 1:
            defined = [m for m in options if m.metric and definitions.metric(m).curated]
            is_scouted = len(defined) < 2 and self._meanings.fit(token) is not Fit.CURATED
            text = wording.say("which", text=token.text)
            return wording.choices.pick(key, text, labels, model_first=is_scouted)
        text = wording.say("is_it", text=token.text, name=next(iter(labels)))
        with doubt():
            return wording.choices.pick(key, text, labels, confirm=True)

    def _options(self, token: Token) -> tuple[list[Measure], bool]:
        """And whether a single one can be used without asking."""
        meanings, function = self._meanings, token.function
        if token.taught:
            return [token.taught] if self._agrees(token.taught, token) else [], True
        named = meanings.metrics(token)
        metrics = [measure for measure in named if self._agrees(measure, token)]
        if metrics and meanings.fit(token) <= Fit.WHOLE:
            return metrics, True
        counts = [Measure(rows_of=table) for table in meanings.tables(token)]
        if not meanings.names_table(token):
            counts = []
        if function == "count":
            others = counts or self._counts_of_values(token)
            return others or metrics, bool(others)
        quantities = best(
            narrowed(meanings.quantities(token), lambda hit: hit[0] <= Fit.WHOLE or not counts)
        )
        if counts and function in (None, "sum") and not meanings.can_measure(token):
            self._check_is_no_text_column(token, counts)
            return counts, True
        if counts and not meanings.can_measure(token):
            quantities = []
        if function in ("min", "max") and not quantities:
            quantities = best(meanings.times(token))
        columns = [
            Measure(function=each, of=field)
            for field in quantities
            for each in ([function] if function else self._likely_functions(field))
        ]
        if metrics:
            return [*metrics, *(counts if function is None else ())], False
        # Another function of a metric's column ignores the metric's own filter.
        return columns, not named

    def _check_is_no_text_column(self, token: Token, counts: list[Measure]) -> None:
        """Stops "total fare" from counting the table `fares`, where its column `fare` is meant."""
        tables = [count.rows_of for count in counts]
        for fit, field in self._meanings.fields(token):
            home, column = self._definitions.home(field), self._definitions.column(field)
            if fit > Fit.WHOLE or home not in tables or column is None:
                continue
            is_as_typed = name_words(column.name) == name_words(token.text)
            if token.function == "sum" or (is_as_typed and not self._meanings.is_label(field)):
                wording = self._wording
                count = wording.measure(Measure(rows_of=home))
                text = wording.say("holds_no_numbers", name=wording.field(field))
                raise NotUnderstood(text, questions={count: count})

    def _agrees(self, measure: Measure, token: Token) -> bool:
        """Whether the function only repeats what the metric already is."""
        metric = self._definitions.metric(measure)
        function = self._definitions.function(metric)
        match token.function:
            case None:
                return True
            case "sum":
                return function in ("sum", "count", "distinct") or self._definitions.is_additive(
                    metric
                )
            case "count":
                if token.distinct or function in ("count", "distinct"):
                    return function in ("count", "distinct")
                is_tally = metric.format == "number" and self._definitions.is_additive(metric)
                return is_tally and not self._meanings.names_table(token)
            case "avg":
                return is_average(self._definitions, metric)
        return token.function == function

    def _counts_of_values(self, token: Token) -> list[Measure]:
        """ "How many" adds up a column of whole quantities, and counts any other's values."""
        measures = []
        quantities = [field for _, field in self._meanings.quantities(token)]
        for field in best(self._meanings.fields(token)):
            column = self._definitions.column(field)
            if field not in quantities or token.distinct:
                measures.append(Measure(function="count", of=field))
            elif column and column.kind == "integer" and self._likely_functions(field) == ["sum"]:
                measures.append(Measure(function="sum", of=field))
        return measures

    def _likely_functions(self, field: Field) -> list[Function]:
        if self._definitions.metric(Measure(function="sum", of=field)).timing.level:
            return ["sum"]  # the total on one date
        is_level = not word_list("levels").isdisjoint(name_words(field.name))
        return ["avg", "sum"] if is_level else ["sum"]

    def _reaches_all(self, measure: Measure) -> bool:
        return all(
            any(self._definitions.reaches(table, field) for field in fields)
            for table in self._definitions.tables(measure)
            for fields in self._needs
        )
