"""A word put into an understood message, or taken out, alters its task or stops the parser.

The only exceptions are the words that docs/questions.md lists as saying nothing.
"""

import os
import random
import re
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
import yaml

import steward.agent
from steward.agent.language import function_words, grammar, word_list
from steward.agent.parse.message import Message
from steward.agent.tasks.answer import Question
from steward.agent.tasks.asking import AskBack, Choices, Declined
from steward.agent.tasks.period_specs import Range
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, parts_of
from steward.agent.tasks.thread import Context
from steward.catalog.words import has_han
from tests.support.documented import Projects
from tests.support.hotels import Chat

# For each message, this many words are drawn from each of the three kinds.
DRAWN = int(os.environ.get("STEWARD_TEST_WORDS", "20"))

# " > " starts a follow-up. Only the last message is changed.
MESSAGES = {
    "hotels": [
        "takings by region last month",
        "bookings from Norte excluding web",
        "top 3 hotels by takings in 2024",
        "monthly bookings this year vs last year",
        "share of takings by channel",
        "guests with more than 12 bookings",
        "how many bookings did we have in the past 30 days",
        "which channel made the most takings",
        "average nights of stays where status is settled",
        "takings by region last month > excluding web bookings",
        "takings by region last month > and in January",
        "forecast takings next quarter",
        "why did takings drop last month",
        "anomalies in bookings last year",
        "上个月 各 地区 的 营业额",
    ],
    "shop": [
        "what was revenue in North since March",
        "can you show me profit and orders by category",
        "cities with revenue over 50,000",
        "cumulative revenue this year",
        "the 5 latest orders in North",
        "customers with orders in May but not in June",
        "revenue by category last month > only delivered orders",
        "what drives revenue",
        "segment customers by revenue",
        "send me revenue by region every Monday",
        "alert me when revenue is below 100",
        "build a dashboard with revenue and profit",
    ],
    "sundry": [
        "median weight by region",
        "revenue last month vs target",
        "number of staff by team",
        "payslips by team sorted by net_pay",
    ],
}

# Words that only repeat what the others say, or that open the request.
REPEATED = {
    "average nights of stays where status is settled": ("stays", "status", "is"),
    "takings by region last month > excluding web bookings": ("bookings",),
    "revenue by category last month > only delivered orders": ("orders",),
    "build a dashboard with revenue and profit": ("build", "new"),
    "anomalies in bookings last year": ("detect", "spot", "flag", "identify"),
    "what drives revenue": ("most", "mostly", "mainly", "best"),
    "segment customers by revenue": ("rfm",),
    "what was revenue in North since March": ("buyer", "buyers", "customer", "customers"),
    "payslips by team sorted by net_pay": ("net", "pay"),
    "上个月 各 地区 的 营业额": ("中的",),
}

# Tenses, verbs, negations and adjectives.
MEANINGFUL = """
will would shall should might must be been being was were is are did does do has had have going
make made placed generated got came lost churned sold paid bought expected planned return stop
not no never non without except nor new old active net gross big late real unique first last next
my their some other more less again still ever already
""".split()


# The rows of the docs' table, as classes of the grammar. Only the first may stand anywhere.
COURTESY = {"filler"}
LINKS = {"prep", "with", "and", "by", "each", "all", "only", "their", "optional", "classifier"}
OPENINGS = {"opening", "wanted", "pronoun", "show", "list", "which", "again", "also", "this"}
OPENINGS |= {"compare", "reckon"}
CLOSINGS = {"figures", "last_word", "closing"}
VERBS = {"is", "verb", "auxiliary", "yields", "light"}
# Classes that say what a task with this part says already.
REPEATS = {
    "measures": {"sum", "sum_after", "count", "count_after", "distinct", "whole"},
    "groups": {"split", "separately", "reckon", "distinct"},
    "grain": {"split", "separately", "trend"},
    "ranking": {"top", "high", "ranked", "descending"},
    "rows_of": {"list"},
    "share": {"share"},
    "compare": {"compare", "change", "versus"},
    "running": {"running"},
    "absent_in": {"active"},
}


def classes_of(word):
    return function_words().get(" ".join(word) if has_han(word) else word, frozenset())


def may_say_nothing(word, before, after, task):
    """Whether the docs allow this word to leave the task as it is, between these words."""
    classes, query = classes_of(word), task.main_query() or next(parts_of(task, Query), None)
    is_sentence = any(each in word_list("clause_openers") for each in before)
    if repeats_a_cue(word, [*before, *after]) or rewords_a_phrase(word, before, after):
        return True
    if "is" in classes and after and classes_of(after[0]) & {"gt", "lt"}:
        return True
    if classes & VERBS and "opening" not in classes:
        return is_sentence or ("is" in classes and "verb" not in classes)
    if classes & (COURTESY | LINKS | CLOSINGS):
        return True
    if classes & OPENINGS and (task.kind != "query" or all(map(is_function_word, before))):
        return True
    if query is None:
        return False
    said = {each for part, repeats in REPEATS.items() if getattr(query, part) for each in repeats}
    said |= {query.grain, f"per_{query.grain}", *(measure.function for measure in query.measures)}
    if len(query.measures) > 1:
        said |= {"compare", "separately"}
    if isinstance(query.period, Range):
        said |= {"since_after"}
    return (
        bool(classes & said) or word in (*before, *after) or (word == "ever" and not query.period)
    )


def is_function_word(word):
    return any(word in phrase.split() for phrase in function_words())


@cache
def cue_lists():
    return [
        (name, listed.split(", "))
        for path in sorted(Path(steward.agent.__file__).parent.rglob("*.cues.yaml"))
        for name, listed in yaml.safe_load(path.read_text(encoding="utf-8")).items()
    ]


def repeats_a_cue(word, others):
    """Whether it only repeats a reader's phrase in the message, as "forecast predicted" does."""
    text = f" {' '.join(others)} "
    return any(
        f" {phrase} " in text and not classes_of(phrase)
        for listed in cue_lists_with(word)
        for phrase in listed
    )


@cache
def cue_lists_with(word):
    return [listed for _, listed in cue_lists() if word in listed]


@cache
def phrases():
    return {*function_words(), *(phrase for _, listed in cue_lists() for phrase in listed)}


def rewords_a_phrase(word, before, after):
    """Whether it makes a listed phrase with the words beside it, as "down" does with "by"."""
    runs = (
        " ".join([*before[len(before) - left :], word, *after[:right]])
        for left in range(min(len(before), 2) + 1)
        for right in range(3)
    )
    return any(run in phrases() for run in runs if run != word)


@cache
def vocabulary():
    """Returns every word of the grammar and of the readers' cues."""
    words = ([p.replace(" ", "")] if has_han(p) else p.split() for p in phrases())
    return sorted({word for each in words for word in each if word.isalpha()})


class Reader:
    """Reads messages as a turn does, and runs nothing."""

    def __init__(self, chat, today):
        analyst, question = chat.project.analyst, Question("", "admin", today=today)
        self.queries = analyst._queries_for(question, "en", analyst._request(question, ""))
        dialogue = analyst._dialogue(self.queries, Context(), None)
        self._parser, self._runner = dialogue.parser, dialogue._runner
        # A word that nothing explains is looked for in the warehouse, which is slow and no part of
        # the grammar. Every value in these messages is in the index.
        self._parser.finder.search = lambda field, spellings: {}

    def task(self, text, last=None):
        self.queries.wording.choices = Choices()
        return self._runner.read(Message(self._parser, text), Last(task=last, subject=last))

    def keeps(self, task, words, last):
        try:
            return self.task(" ".join(words), last) == task
        except (AskBack, Declined):
            return False

    def names(self, task):
        """Returns the amounts and the dimensions that the task does not hold.

        The name of a table that it reads, or of a count of such rows, may repeat what it says.
        """
        view, definitions = self.queries.view, self.queries.definitions
        amounts = (m for m in view.metrics() if not definitions.counted(m))
        held = task.model_dump_json()
        return [each.name for each in (*amounts, *view.dimensions()) if each.name not in held]


@pytest.fixture(scope="module")
def reader_for(tmp_path_factory):
    projects = Projects(tmp_path_factory.mktemp("words"))
    with ExitStack() as stack:

        @cache
        def opened(name):
            return Reader(stack.enter_context(Chat(projects.root(name))), projects.today(name))

        yield opened


@pytest.mark.parametrize(
    ("project", "thread"), [(name, each) for name, threads in MESSAGES.items() for each in threads]
)
def test_a_change_of_one_word_alters_the_task_or_stops_the_parser(reader_for, project, thread):
    reader, chance = reader_for(project), random.Random(thread)
    *earlier, text = thread.split(" > ")
    last = reader.task(earlier[0]) if earlier else None
    task, words = reader.task(text, last), text.split()
    unheeded = []

    known = [word for word in vocabulary() if has_han(word) == has_han(text)]
    grammatical = [word for word in known if classes_of(word)]
    kinds = ([*MEANINGFUL, *reader.names(task)], grammatical, known)
    for word in [each for kind in kinds for each in chance.choices(kind, k=DRAWN)]:
        place = chance.randint(0, len(words))
        before, after = words[:place], words[place:]
        changed = [*before, word, *after]
        if word in REPEATED.get(thread, ()) or may_say_nothing(word, before, after, task):
            continue
        if reader.keeps(task, changed, last):
            unheeded.append(" ".join([*before, f"+{word}", *after]))

    for place, word in enumerate(words):
        before, after = words[:place], words[place + 1 :]
        if word in REPEATED.get(thread, ()) or may_say_nothing(word, before, after, task):
            continue
        if reader.keeps(task, [*before, *after], last):
            unheeded.append(" ".join([*before, f"-{word}", *after]))
    assert not unheeded, "; ".join(unheeded)


def test_the_docs_list_every_word_that_may_stand_anywhere():
    page = (Path(__file__).parents[2] / "docs" / "questions.md").read_text(encoding="utf-8")
    row = next(line for line in page.splitlines() if line.startswith("| Courtesy and articles"))
    listed = {phrase for words in grammar("words") for phrase in words["filler"].split(", ")}
    assert set(re.findall("`([^`]+)`", row)) == listed
