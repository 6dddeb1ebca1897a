"""The `prose` tool holds whatever the model does. The model here is scripted."""

import pytest

from steward.agent.documents.rows import rows_sql
from steward.policy.guard import Denial
from tests.support import hotels
from tests.support.figures import holds
from tests.support.guards import DIALECTS, guard_for
from tests.support.library import everything_in
from tests.support.model import GIVE_UP, call, finish, query

PLAN = """
# Project Heron
## Goals
| Town | Goal |
|---|---|
| Porto | 1,200 |
| Faro | 150 |
## Refunds
A guest may ask for a refund within 14 days. Vouchers are not refunded.
"""
GOALS = [
    {"passage": 1, "text": "Porto | 1,200", "values": ["Porto", "1,200"]},
    {"passage": 1, "text": "Faro | 150", "values": ["Faro", "150"]},
]
EXTRACT = call("prose", action="extract", words="goal of each town", columns=["Town", "goal"])
JOINED = """SELECT h.town, r.goal - count(*) AS short FROM stays s
JOIN hotels h ON h.id = s.hotel_id JOIN result_1 r ON r.town = h.town GROUP BY h.town, r.goal"""
SHORT = "how far short does every place fall"
REFUND = "until when may a guest ask for a refund"
ANSWER = call("prose", action="answer", words=REFUND)


def cited(answer, quote):
    return {"answer": answer, "quotes": [{"passage": 1, "text": quote}]}


@pytest.fixture
def office(with_model):
    with_model.ingest(with_model.write("plan.md", PLAN), "admin")
    return with_model


def test_an_answer_quotes_the_whole_sentence_with_its_place(office, model):
    reply = cited("Within 14 days.", "refund within 14 days")
    model.replies = [ANSWER, reply, finish(text="It is 99 days.")]
    answer = office(REFUND)
    assert answer.text == (
        "Within 14 days.\n\n“A guest may ask for a refund within 14 days.”\n"
        "— Project Heron, “Refunds”"
    )
    assert (answer.route, answer.evidence) == ("agent", ())
    assert "document:1" in answer.sources
    assert '"tool"' not in str(model.requests[1]["messages"])


@pytest.mark.parametrize(
    "reply",
    [
        cited("Within 30 days.", "A guest may ask for a refund within 30 days."),
        cited("Within 30 days.", "A guest may ask for a refund within 14 days."),
        cited("See www.example.com.", "Vouchers are not refunded."),
        {"answer": "Within 14 days.", "quotes": []},
    ],
)
def test_an_answer_that_the_text_does_not_bear_out_is_no_result(office, model, reply):
    model.replies = [ANSWER, reply, finish(), GIVE_UP]
    assert office(REFUND).status == "clarify"
    assert "That gave no result" in model.prompts


def test_records_join_the_warehouse_under_the_documents_access(office, model):
    model.replies = [EXTRACT, {"records": GOALS}, query(JOINED), finish(2)]
    answer = office(SHORT, channel="slack:OWNERS")
    with hotels.reference() as database:
        stays = dict(
            database.execute("SELECT hotel_town, count(*) FROM every GROUP BY 1").fetchall()
        )
    assert dict(answer.evidence[0].rows) == {
        "Porto": 1200 - stays["Porto"],
        "Faro": 150 - stays["Faro"],
    }
    assert answer.delivery == "private"
    assert any("copied 2 row(s) from Project Heron" in notice for notice in answer.notices)
    *_, record = office.project.audit.records(kind="query", answer_id=answer.id)
    assert "document:1" in record.reads
    sql = answer.evidence[0].sql
    assert office(sql).evidence[0].rows
    assert not office(sql, asker="second").evidence


def test_a_value_that_is_only_part_of_the_figure_fails_the_extraction(office, model):
    wrong = [GOALS[0] | {"values": ["Porto", "200"]}, GOALS[1]]
    model.replies = [EXTRACT, {"records": wrong}, finish(), GIVE_UP]
    assert not office(SHORT).evidence


def test_a_model_cannot_pass_its_own_rows_off_as_a_documents(office, model):
    forged = query("SELECT * FROM (VALUES (77)) AS document_1_rows(goal)")
    model.replies = [forged, finish(), GIVE_UP]
    assert not office(SHORT).evidence


def test_the_thread_stays_under_the_list_and_forgets_when_access_goes(office, model):
    def ask(text, **where):
        return office.conversations.ask(text, "admin", thread="t", **where)

    model.replies = [EXTRACT, {"records": GOALS}, query(JOINED), finish(2)]
    ask(SHORT)
    assert ask("takings", channel="slack:OWNERS").delivery == "private"
    office.run("documents", "access", 1, "--clear")
    model.requests.clear()
    model.replies = [query("SELECT * FROM result_1"), GIVE_UP]
    answer = ask("and the widest shortfall?")
    assert not holds(everything_in(answer.model_copy(update={"trace": None})), 1200)
    assert "result_1(" not in model.prompts


def test_nothing_of_a_closed_document_reaches_a_prompt_or_a_reply(office, model):
    office.ingest(office.write("open.md", "# Desk notes\nA refund needs a receipt."), "everyone")
    looks = [
        call("prose", action=action, words="refund goals", document=document, columns=["a"])
        for action, document in (("preview", 0), ("preview", 1), ("search", 0), ("extract", 1))
    ]
    shown = {}
    for asker in ("second", "admin"):
        model.requests.clear()
        model.replies = [*looks, *[{"records": []}] * (asker == "admin"), GIVE_UP]
        shown[asker] = everything_in(office(REFUND, asker=asker)) + model.prompts
    for secret in ("Heron", "14 days", "1,200"):
        assert (secret in shown["admin"], secret in shown["second"]) == (True, False)
    assert "needs a receipt" in shown["second"]


def test_a_model_that_may_see_no_rows_sees_no_passage(office, model):
    settings = office.root / "steward.yaml"
    settings.write_text(settings.read_text().replace("'retries'", "'share_rows': false, 'retries'"))
    model.replies = [call("prose", action="search", words="refund"), GIVE_UP]
    with hotels.Chat(office.root) as chat:
        chat(REFUND)
    assert len(model.requests) == 2
    assert "14 days" not in model.prompts


@pytest.mark.parametrize(
    ("cells", "column", "values"),
    [
        (["£1,200.50", "-£3", ""], "x", "(1200.50), (-3), (NULL)"),
        (["5%", "12.5%"], "x_percent", "(5), (12.5)"),
        (["1.200", "5"], "x", "('1.200'), ('5')"),
        (["$5", "€5"], "x", "('$5'), ('€5')"),
        (["007", "O'Neil"], "x", "('007'), ('O''Neil')"),
        (["2025-01-31"], "x", "(CAST('2025-01-31' AS DATE))"),
    ],
)
def test_a_column_is_typed_only_if_it_can_be_read_one_way(cells, column, values):
    sql = rows_sql(3, ["x"], [[cell] for cell in cells], "duckdb")
    assert sql == f"SELECT * FROM (VALUES {values}) AS document_3_rows({column})"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_guard_knows_a_documents_rows_in_every_dialect(dialect):
    sql = rows_sql(3, ["town", "goal"], [["O'Neil", "5"]], dialect)
    assert guard_for(dialect)(sql.replace("document_3_rows", "t"), "admin").reads == {}
    with pytest.raises(Denial, match="There is no table"):
        guard_for(dialect)(sql, "admin")
