"""What of a scripted model's words is shown, and what of the rows' words reaches it."""

import duckdb
import pytest

from steward.agent.analyses.experiment.analysis import Experiment
from steward.agent.saved.recipe.tasks import RunRecipe
from steward.agent.tasks.answer import Question
from tests.support import hotels
from tests.support.model import GIVE_UP, call, finish, query, run

WORDY = "gimme the gist, buddy"
BOOKINGS = {"kind": "query", "measures": [{"metric": "bookings"}]}
TAKINGS = {"kind": "query", "measures": [{"metric": "takings"}]}
BY_TOWN = {"groups": [{"name": "hotel_town"}]}
SPRING = {"period": {"start": "2024-03-01", "end": "2024-05-31"}}
NOTHING_STORED = "Nothing was saved, scheduled or changed."
# A, B and C are the labels of the first three rows, and a, b and c their figures.
CELLS = {name: f"{{result_1.1[{row}]}}" for row, name in enumerate("ABC", 1)}
CELLS |= {name: f"{{result_1.2[{row}]}}" for row, name in enumerate("abc", 1)}


@pytest.fixture
def shown(chat, model):
    """Returns those of the texts that are shown over a task or a query, each between » and «."""

    def those(source, texts, language="en", **options):
        kept = []
        for text in texts:
            written = f"»{text.format_map(CELLS)}«"
            ending = call("write_answer", result="result_1", text=written, language=language)
            first = query(source) if isinstance(source, str) else run(source, look=True, **options)
            model.replies = [first, ending, finish()]
            answer = chat(WORDY)
            assert answer.evidence, answer.text
            kept += [text] if answer.text.startswith("»") else []
        return kept

    return those


RIGHT = [
    "{A} leads with {a}, followed by {B} with {b}.",
    "{A}, {B} and {C} made {a}, {b} and {c}.",
    "{a} came from {A} and {b} from {B}.",
    "{A} did well. It made {a}.",
    "{A} leads, with {a}, ahead of {B} and {C}.",
    "Of {A}, {B} and {C}, the last is {C} with {c}.",
    "{A}最高，为{a}；其次是{B}（{b}）。",
]
WRONG = [
    "{B} made {a}.",
    "{A} made {b} and {B} made {a}.",
    "{A}, {B} and {C} made {c}, {b} and {a}.",
    "{C} did well. It made {a}.",
    "{A} made {b}, {B} made {c} and {C} the rest.",
    "{C}, unlike {A}, made {a}.",
    "{A} leads. Second, with {a}, is {B}.",
    "{A} made {a}, and so did the next: {b}.",
]


@pytest.mark.parametrize(
    "source",
    [
        TAKINGS | BY_TOWN,
        TAKINGS | SPRING | {"grain": "month"},
        "SELECT guest_id, max(nights) AS most FROM stays GROUP BY 1 ORDER BY 1",
    ],
)
def test_a_figure_stays_with_its_rows_label(shown, source):
    assert shown(source, RIGHT + WRONG) == RIGHT


def test_a_month_or_a_year_in_words_is_a_label(shown):
    months = TAKINGS | SPRING | {"grain": "month"}
    texts = ["In May 2024 it was {c}.", "In May 2024 it was {a}.", "May saw {a}."]
    assert shown(months, texts) == texts[:1]
    texts = ["Im Mai 2024 waren es {c}.", "Im Mai 2024 waren es {a}."]
    assert shown(months, texts, "de") == texts[:1]
    years = "SELECT year(booked_at) AS y, max(nights) AS most FROM stays GROUP BY 1 ORDER BY 1"
    texts = ["In 2025 it was {c}.", "In 2025 it was {a}."]
    assert shown(years, texts) == texts[:1]


def test_each_label_of_a_row_counts(shown):
    sql = "SELECT region, town, max(id) AS last FROM hotels WHERE id < 5 GROUP BY 1, 2 ORDER BY 3"
    texts = [f"{{A}} in {{{{result_1.town[{row}]}}}}: {{{{result_1.last[1]}}}}" for row in (1, 2)]
    assert shown(sql, texts) == texts[:1]


def test_a_label_counts_across_results(shown):
    rising = BOOKINGS | BY_TOWN | {"ranking": {"descending": False}}
    texts = [f"{{A}}: {{a}} from {{{{result_2.bookings[{row}]}}}} stays." for row in (-1, 1)]
    assert shown(TAKINGS | BY_TOWN, texts, also=[rising]) == texts[:1]


def test_a_figure_with_no_label_gets_its_own(chat, model):
    model.replies = [run(BOOKINGS | BY_TOWN, text="In all we had {result_1.bookings[1]}.")]
    answer = chat(WORDY)
    town, count = answer.evidence[0].rows[0]
    assert (answer.text, answer.model_calls) == (f"In all we had {count} ({town}).", 1)


def test_an_analysiss_figure_stays_with_its_own_record(chat, model):
    task = {"kind": "forecast", "series": {"measures": BOOKINGS["measures"]}}
    model.replies = [run(task)]
    first = chat(WORDY).analysis["points"][0]
    label = next(key for key, value in first.items() if isinstance(value, str))
    for row in (1, 2):
        text = f"» {{result_1.points[{row}].{label}}}: {{result_1.points[1].value}}"
        model.replies = [run(task, text=text)]
        assert chat(WORDY).text.startswith("»") == (row == 1)


def test_a_dates_number_is_no_figure(shown):
    dates = [
        "In 2024 we sold well.",
        "From March 1 to May 31, 2024, in Q2 2024 and on 2024-05-31.",
        "De 1 de março a 31 de maio de 2024, ou 31/05/2024.",
        "2024年3月1日至5月31日",
    ]
    figures = [
        "Takings were €2024.",
        "Wir hatten 2024 Buchungen.",
        "In May 2024 we had 31 guests.",
        "It rose 5% in 2024.",
        "On 27 May 2024.",
    ]
    assert shown(TAKINGS | SPRING, dates + figures) == dates


def test_the_questions_year_is_no_amount(chat, model):
    model.replies = [run(TAKINGS | SPRING, text="Takings were €2024.")]
    assert "€2024" not in chat("gimme the gist of spring 2024, buddy").text


def test_only_a_fraction_is_shown_as_a_percentage(shown):
    assert not shown(TAKINGS, ["{{result_1.1:%}}"])
    sql = "SELECT avg(1.0 / nights) AS part, avg(100.0 / nights) AS percent FROM stays"
    texts = ["{{result_1.part:%}}", "{{result_1.percent:%}}"]
    assert shown(sql, texts) == texts[:1]


def test_a_link_needs_no_scheme(shown):
    texts = ["See stays.nights or stays.id.", "See pay.example.com", "See example.museum/x"]
    assert shown(BOOKINGS, texts) == texts[:1]


def test_a_result_that_the_text_leaves_out_gets_stewards_sentence(chat, model):
    model.replies = [run(TAKINGS, also=[BOOKINGS], text="Umsatz: {result_1.1}.", language="de")]
    first, second = chat(WORDY).text.split("\n\n")
    assert first.startswith("Umsatz") and second == chat("bookings").text


@pytest.mark.parametrize(
    "reply",
    [
        call("reply", text="Erledigt, ist gespeichert."),
        call("write_answer", result="", text="Saved."),
        call("ask_user", question="Saved. Anything else?"),
        run(BOOKINGS, text="{result_1.1}. I will send this every Monday."),
        run({"kind": "define", "name": "takings"}, text="I will remember that."),
    ],
)
def test_steward_says_that_nothing_was_stored(chat, model, reply):
    model.replies = [reply]
    assert NOTHING_STORED in chat(WORDY).notices


def test_thanks_need_no_such_notice(chat, model):
    model.replies = [call("reply", text="Any time.")]
    assert chat("thanks").notices == ()


def test_only_steward_says_what_a_command_did(chat, model):
    digest = {"kind": "digest", "task": TAKINGS, "weekdays": ["friday"]}
    model.replies = [run(digest, text="I will post it daily.")]
    answer = chat(WORDY)
    assert "Friday" in answer.text and "daily" not in answer.text
    assert NOTHING_STORED not in answer.notices


NOTES = """
CREATE TABLE remarks AS SELECT id, 1 / 3 + id / 7 AS score, CASE id
  WHEN 1 THEN 'mail ada.byron@example.org' WHEN 2 THEN 'call on +1 415 555 1329'
  WHEN 3 THEN repeat('x ', 44) || 'ada.byron@example.org' ELSE 'fine' END AS note,
  CASE id WHEN 1 THEN 'ask ada.byron@example.org' ELSE 'desk' END AS source
FROM range(1, 60) AS t(id)
"""


@pytest.fixture
def remarks(tmp_path, model):
    source = tmp_path / "remarks.duckdb"
    with duckdb.connect(source) as database:
        database.execute(";".join([*hotels.STATEMENTS, NOTES]))
    root = hotels.build(tmp_path / "remarks", source)
    (root / "steward.yaml").write_text(f"model: {{name: scripted, base_url: '{model.url}'}}")
    with hotels.Chat(root) as chat:
        yield chat


def test_personal_data_in_free_text_reaches_the_model_as_placeholders(remarks, model):
    by_note = {"kind": "query", "measures": [{"rows_of": "remarks"}]}
    by_note |= {"groups": [{"table": "remarks", "name": "note"}]}
    model.replies = [
        query("SELECT note FROM remarks WHERE id < 4 ORDER BY id"),
        run(by_note, look=True),
        query("SELECT note::INT FROM remarks WHERE id = 2"),
        call("schema", words="remarks note source"),
        query("SELECT id FROM remarks WHERE note = 'mail <PERSONAL_1>'"),
        finish(3),
    ]
    answer = remarks("gimme the gist of the source of remarks, buddy")
    assert answer.evidence[0].rows == ((1,),)
    for personal in ("ada.byron", "555 1329"):
        assert personal not in model.prompts + answer.trace.model_dump_json()


@pytest.mark.parametrize(
    "task",
    [
        Experiment(control="Porto", variants=("Braga",)),
        RunRecipe(name="weekly", values={"town": "Porto"}),
    ],
)
def test_no_value_of_the_last_task_reaches_a_model_that_may_see_no_rows(chat_with, model, task):
    analyst = chat_with(share_rows=False).project.analyst
    model.replies = [GIVE_UP]
    context = {"task": task.to_json(), "subject": task.to_json()}
    analyst.answer(Question(WORDY, "admin", today=hotels.TODAY, context=context))
    assert "The last task" in model.prompts and "<VALUE_1>" in model.prompts
    assert "Porto" not in model.prompts and "Braga" not in model.prompts


def test_only_steward_says_what_a_correction_has_taught(chat, model):
    analyst = chat.project.analyst
    context = chat("takings").context | {"awaits_correction": True}
    model.replies = [run(BOOKINGS, text="Noted, for ever.")]
    answer = analyst.answer(Question(WORDY, "admin", today=hotels.TODAY, context=context))
    assert answer.evidence and "for ever" not in answer.text
