"""Finds a test in the catalog or, failing that, the column that holds its variants."""

from collections.abc import Sequence

from steward.agent.parse.meanings import Meanings
from steward.agent.scope.known import MAX_TABLES
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef, Experiment
from steward.catalog.words import name_words, spoken, value_key

MOST_VARIANTS = 10
# What the column of variants tends to be called, and the words that may come first in its name.
_VARIANT_NAMES = {
    *("variant", "variation", "version", "arm", "treatment", "group", "bucket", "cell"),
    *("condition", "组", "版 本"),
}
_TEST_WORDS = {
    *("test", "ab", "experiment", "exp", "treatment", "assigned", "assignment", "is"),
    *("实", "分", "测"),
}


def find_test(wording: Wording, name: str, variant: Field | None) -> tuple[str, Field]:
    """Returns the test's name in the catalog, if it is there, and the column of its variants.

    Either may be given. With neither it takes the only test, or asks which one is meant.
    """
    tests = wording.view.experiments()
    if name:
        tests = [test for test in tests if _is_called(test, name)]
        if not tests:
            raise AskBack(wording.say("experiment_unknown", name=name))
    if variant:
        column = wording.definitions.dimension(variant).column
        tests = [test for test in tests if test.variant == column]
        if name and not tests:
            text = wording.say("experiment_other_column", name=name, field=wording.field(variant))
            raise AskBack(text)
    if not tests:
        return "", variant or _likely_column(wording)
    test = _chosen_test(wording, tests)
    return test.name, Meanings(wording.scope).field_of(test.variant)


def is_variant(scope: Scope, field: Field) -> bool:
    """Whether the column is a test's, by the catalog or by its name."""
    dimension = scope.definitions.dimension(field)
    if any(test.variant == dimension.column for test in scope.view.experiments()):
        return True
    words = " ".join(name_words(dimension.name))
    # An age group is no test's, but a test group is.
    *first, last = words.removesuffix(" id").removesuffix(" name").split() or [""]
    is_plain = not first or not _TEST_WORDS.isdisjoint(first)
    return words in _VARIANT_NAMES or (last in _VARIANT_NAMES and is_plain) or last == "variant"


def chosen_column(wording: Wording, fields: Sequence[Field], confirm: bool = False) -> Field:
    in_full = len({wording.definitions.home(field) for field in fields}) > 1
    options = {wording.field(field, in_full=in_full): field for field in fields}
    text = wording.say("experiment_which_column")
    return wording.choices.pick("variant", text, options, confirm=confirm)


def _is_called(test: Experiment, name: str) -> bool:
    return value_key(spoken(name)) in (value_key(spoken(n)) for n in (test.name, *test.synonyms))


def _chosen_test(wording: Wording, tests: Sequence[Experiment]) -> Experiment:
    for test in tests:
        for table, column in test.reads:
            wording.cite(table, [column])
    options = {spoken(test.name): test for test in tests}
    return wording.choices.pick("experiment", wording.say("experiment_which"), options)


def _likely_column(wording: Wording) -> Field:
    view, meanings = wording.view, Meanings(wording.scope)
    fields = [Field(name=dimension.name) for dimension in view.dimensions()] + [
        meanings.field_of(ColumnRef(table.name, column.name))
        for table in map(wording.definitions.table, view.table_names(MAX_TABLES))
        for column in table.columns
        if column.role in ("dimension", None) and not column.pii
    ]
    if not fields:
        raise AskBack(wording.say("experiment_none"))
    likely = [field for field in fields if is_variant(wording.scope, field)]
    return chosen_column(wording, likely or fields[:MAX_OPTIONS], confirm=not likely)
