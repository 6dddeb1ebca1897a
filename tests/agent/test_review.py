"""What the checks tell a model about its SQL, and whether its result then reaches the person."""

import shutil
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from steward.agent.review.finding import Finding
from steward.agent.review.numbers import ungrounded
from steward.agent.review.probes import MAX_PROBES
from steward.agent.review.voting import Ballot, Vote, needs_vote
from steward.agent.tasks.answer import Answer
from steward.audit.entry import Entry
from tests.support import hotels
from tests.support.model import GIVE_UP, finish, query, scripted_model
from tests.support.postgres import fresh_database

PAID = "stay_charges c JOIN stays s ON s.id = c.stay_id"
STAYED = "hotels h JOIN stays s ON s.hotel_id = h.id"
KEPT = "status <> 'void'"
PER_STAY = "(SELECT stay_id, sum(amount) AS a FROM stay_charges GROUP BY 1) t"
CATALOG = """
tables: {stay_charges: {key: [stay_id, line]}}
metrics:
  spa_lines: {table: stay_charges, sql: sum(line), filter: kind = 'spa'}
  weighted: {table: stay_charges, sql: sum(amount * line), filter: kind <> 'spa'}
  guest_numbers: {table: guests, sql: sum(id), filter: id > 0}
  direct: {table: stays, sql: count(*), filter: "channel IN ('phone', 'fax')"}
"""
# One sees every hotel and only some stays, and the other only the stays of one channel.
ROLES = """
  partial: {grants: [{tables: [hotels]}, {tables: [stays], rows: hotel_id < 3}]}
  online: {grants: [{tables: [hotels]}, {tables: [stays], rows: channel = 'web'}]}
users:
  partial: {roles: [partial]}
  online: {roles: [online]}
"""


class Checked(NamedTuple):
    answer: Answer
    messages: dict[str, str]  # by check

    @property
    def verdict(self):
        if not self.answer.evidence:
            return "withheld"
        is_warned = any(notice.startswith("Warning") for notice in self.answer.notices)
        return "warned" if is_warned else "shown"

    @property
    def query_steps(self):
        return [step for step in self.answer.trace.steps if step.kind == "query"]


@contextmanager
def checking(root):
    """Gives a function that has a model answer with one statement."""
    (root / "catalog" / "review.yaml").write_text(CATALOG)
    (root / "policy.yaml").write_text(hotels.POLICY.replace("\nusers:\n", ROLES))
    with scripted_model() as model:
        settings = f"model: {{name: scripted, base_url: '{model.url}', voting: never}}"
        with (root / "steward.yaml").open("a") as file:
            file.write(f"\n{settings}")
        with hotels.Chat(root) as chat:

            def run(sql, question="", asker="admin"):
                model.replies = [query(sql), finish(), GIVE_UP, GIVE_UP]
                answer = chat(f"ponder {question}", asker=asker)
                steps = answer.trace.steps
                assert any(step.name == "sql" for step in steps if step.kind == "call")
                found = {s.name: s.detail.get("message", "") for s in steps if s.kind == "check"}
                return Checked(answer, found)

            run.chat = chat
            yield run


@pytest.fixture(scope="module")
def checks(hotel_root, tmp_path_factory):
    with checking(shutil.copytree(hotel_root, tmp_path_factory.mktemp("review") / "p")) as run:
        yield run


def assert_passes(checked):
    assert (checked.messages, checked.verdict) == ({}, "shown")
    assert "as the catalog defines it" not in str(checked.answer.notices)


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT sum(c.amount * s.nights) FROM {PAID}",
        f"SELECT count(DISTINCT s.id), max(s.nights), count(*) FROM {PAID}",
        f"SELECT sum(CASE WHEN s.nights > 2 THEN c.amount END) FROM {PAID} WHERE {KEPT}",
        "SELECT avg(nights) FROM stays s, hotels h WHERE h.id = s.hotel_id",
        "WITH t AS (SELECT stay_id, max(amount) a FROM stay_charges GROUP BY 1) "
        "SELECT avg(nights), sum(a) FROM stays LEFT JOIN t ON t.stay_id = stays.id",
        f"SELECT avg(s.nights) FROM {PAID} WHERE c.line = 2",
        "SELECT avg(nights) FROM stays s SEMI JOIN stay_charges c ON c.stay_id = s.id",
        f"SELECT h.name, count(h.id) FROM {STAYED} GROUP BY 1",
        f"SELECT count(*) AS stay_count, count(*) AS hotel_stays FROM {STAYED}",
        "SELECT avg(nights / n) FROM stays, (SELECT count(*) AS n FROM hotels) t",
        "SELECT count(*) FROM stays WHERE channel IN ('web', 'phone')",
        "SELECT name FROM hotels WHERE id IN (SELECT hotel_id FROM stays)",
    ],
)
def test_what_the_catalog_clears_costs_no_probe(checks, sql):
    checked = checks(sql)
    assert_passes(checked)
    assert len([step for step in checked.query_steps if step.name == "sql"]) == 1


@pytest.mark.parametrize(
    "sql",
    [
        # Joins that could repeat rows, but do not, or do not change the figure.
        f"SELECT sum(s.guest_id) FROM {PAID} WHERE c.line > 2",
        f"SELECT c.line AS n, sum(s.guest_id) FROM {PAID} GROUP BY n",
        f"SELECT c.line, sum(s.guest_id) FROM {PAID} GROUP BY ALL",
        f"SELECT sum(s.guest_id) FILTER (WHERE c.line = 1) FROM {PAID}",
        f"SELECT sum(CASE WHEN c.line = 1 THEN s.guest_id ELSE 0 END) FROM {PAID}",
        f"SELECT s.id, avg(s.nights) FROM {PAID} GROUP BY s.id",
        f"SELECT sum(s.guest_id) OVER (PARTITION BY c.line) FROM {PAID}",
        f"WITH j AS (SELECT s.*, c.line FROM {PAID}) SELECT sum(guest_id) FROM j WHERE line = 1",
        "SELECT avg(nights), count(s.id) FROM stays s LEFT JOIN stay_charges c "
        "ON c.stay_id = s.id WHERE c.stay_id IS NULL",
        "WITH t AS (SELECT stay_id, kind FROM stay_charges GROUP BY 1, 2), "
        "u AS (SELECT avg(nights) AS a FROM stays JOIN t ON t.stay_id = id WHERE kind > 'room') "
        "SELECT a FROM u",
        "SELECT sum(t.n) FROM (SELECT hotel_id, count(*) n FROM stays GROUP BY 1) t "
        "JOIN (SELECT * FROM hotels) h ON h.id = t.hotel_id",
        f"SELECT h.id, (SELECT avg(nights) FROM {PAID} WHERE line > 2 AND hotel_id = h.id) "
        "FROM hotels h",
        # Joins that the catalog lacks, and the data bears out.
        "SELECT h.name, g.id FROM hotels h JOIN guests g ON g.town = h.town",
        "SELECT id FROM guests WHERE town IN (SELECT name FROM hotels)",
        "SELECT h.id, g.id FROM hotels h, guests g WHERE g.town < h.town",
        # Values and dates.
        "SELECT count(*) AS direct FROM stays WHERE channel IN ('phone', 'fax')",
        "SELECT id FROM hotels WHERE town IN ('Porto', 'PORTO')",
        "SELECT id FROM hotels WHERE name LIKE '%Inn%' OR name LIKE '%castle%'",
        "SELECT id FROM stays WHERE arrived_on BETWEEN '2025-02-01' AND '2025-02-28'",
        "SELECT id FROM stays WHERE booked_at::DATE <= '2023-05-08'",
        "SELECT id FROM stays WHERE booked_at <= '2030-01-31'",
        # Metrics with their filter, or that a plain sum does not mean.
        f"SELECT sum(amount) FROM {PAID} WHERE {KEPT}",
        f"WITH k AS (SELECT * FROM stays WHERE {KEPT}) SELECT sum(nights) FROM k",
        "SELECT count(*) FROM stays",
        "SELECT sum(line) FROM stay_charges",
        "SELECT sum(id) AS guest_numbers FROM guests",
        # Results that are simply empty.
        "SELECT max(nights) FROM stays WHERE id < 0",
        "SELECT name FROM hotels WHERE town = 'Faro' AND region = 'N'",
    ],
)
def test_what_the_data_clears_is_shown_without_a_warning(checks, sql):
    assert_passes(checks(sql))


@pytest.mark.parametrize(
    "sql",
    [
        # The metric's filter stands outside the aggregate's own query.
        f"SELECT sum(a) AS takings FROM stays JOIN {PER_STAY} ON stay_id = id WHERE {KEPT}",
        f"SELECT sum(CASE WHEN {KEPT} THEN a END) FROM stays JOIN {PER_STAY} ON stay_id = id",
        f"WITH k AS (SELECT * FROM stays WHERE {KEPT}), g AS (SELECT guest_id, sum(a) AS b "
        f"FROM k JOIN {PER_STAY} ON stay_id = id GROUP BY 1) SELECT avg(b) FROM g",
        "SELECT avg((SELECT sum(amount) FROM stay_charges WHERE stay_id = s.id)) FROM stays s "
        f"WHERE {KEPT}",
        "SELECT max(a) FROM (SELECT stay_id, sum(amount) OVER (PARTITION BY stay_id) AS a "
        f"FROM stay_charges) t JOIN stays ON id = stay_id WHERE {KEPT}",
        f"SELECT sum(a) FROM (SELECT status, sum(amount) a FROM {PAID} GROUP BY 1) WHERE {KEPT}",
        "WITH s AS (SELECT * FROM stays), c AS (SELECT * FROM stay_charges) "
        f"SELECT sum(amount) AS takings FROM c JOIN s ON id = stay_id WHERE {KEPT}",
        f"SELECT sum(nights) FROM hotels h LEFT JOIN stays ON hotel_id = h.id AND {KEPT}",
        f"SELECT sum(amount) FROM hotels h LEFT JOIN stays s ON hotel_id = h.id AND {KEPT} "
        "LEFT JOIN stay_charges ON stay_id = s.id",
        # It is written in another way, or a narrower condition makes it needless.
        f"SELECT sum(amount) AS takings FROM {PAID} WHERE status IN ('settled', 'arrived')",
        f"SELECT sum(CASE WHEN {KEPT} THEN amount ELSE 0 END) AS takings FROM {PAID}",
        "SELECT sum(amount) FROM stay_charges "
        "WHERE stay_id NOT IN (SELECT id FROM stays WHERE status = 'void')",
        "SELECT sum(nights) AS nights_sold FROM stays WHERE id = 1",
        f"SELECT avg(nights) AS stay_length FROM stays WHERE {KEPT}",
        # It only looks like a mistake.
        "SELECT count(*) AS takings FROM stay_charges",
        f"SELECT sum(DISTINCT s.id) FROM {PAID}",
        "SELECT id FROM hotels WHERE lower(town) = 'faro' OR upper(trim(name)) LIKE '%INN'",
    ],
)
def test_right_sql_is_shown_whatever_its_shape(checks, sql):
    assert_passes(checks(sql))


@pytest.mark.parametrize(
    ("sql", "metric"),
    [
        (f"SELECT sum(amount) FROM {PAID} WHERE status = 'void'", "takings"),
        (f"SELECT sum(amount) AS takings FROM {PAID} WHERE status <> 'arrived'", "takings"),
        (f"SELECT status, sum(amount) FROM {PAID} GROUP BY 1", "takings"),
        (f"SELECT sum(if({KEPT}, amount, 0)) / sum(amount) FROM {PAID}", "takings"),
        ("SELECT sum(amount) AS charged_any_status FROM stay_charges", "takings"),
        ("SELECT count(*) AS bookings_any_status FROM stays", "bookings"),
    ],
)
def test_other_rows_chosen_on_purpose_are_shown_as_not_the_metric(checks, sql, metric):
    checked = checks(sql)
    assert (checked.messages, checked.verdict) == ({}, "shown")
    assert f"This is not {metric} as the catalog defines it" in str(checked.answer.notices)


def test_the_words_of_the_question_are_no_evidence(checks):
    question = "the most nights last month, not in Braga, at least 3"
    assert_passes(checks("SELECT id FROM stays WHERE nights > 3", question))


@pytest.mark.parametrize(
    ("sql", "check", "advice"),
    [
        ("SELECT * FROM stay", "unknown_name", "'stays'"),
        ("SELECT nigths FROM stays", "unknown_name", "'nights'"),
        ("SELECT grade FROM stays", "unknown_name", "hotels.grade"),
        (f"SELECT c.nights FROM {PAID}", "unknown_name", "Write s.nights"),
        ('SELECT id FROM stays WHERE channel = "web"', "unknown_name", "single quotes"),
        ("SELECT id FROM stays WHERE hotels.grade = 'A'", "unknown_name", "Join hotels"),
        ("SELECT grade FROM stay_charges", "unknown_name", "AND stays.hotel_id = hotels.id"),
        ("SELECT id FROM stays JOIN hotels ON hotels.id = hotel_id", "invalid", "stays.id or"),
        ("SELECT channel, count(*) FROM stays", "invalid", "channel must be in GROUP BY"),
        ("SELECT id FROM stays WHERE nights = max(nights)", "invalid", "HAVING"),
        ("SELECT avg(grade) FROM hotels", "invalid", "hotels.grade is text"),
        ("SELECT id FROM hotels WHERE id IN (SELECT voucher FROM stays)", "invalid", "CAST"),
        ("SELECT channel, max(count(*)) FROM stays GROUP BY 1", "invalid", "hold another"),
        ("SELECT grade FROM stays JOIN hotels WHERE nights = 1", "syntax", "no ON"),
        ("SELECT show.id FROM stays AS show", "syntax", 'write "show"'),
        ("SELECT 1 + 1", "no_table", "no table"),
        (f"SELECT sum(s.guest_id) FROM {PAID}", "fan_out", "takes a row once for each"),
        (f"SELECT kind, median(s.nights) FROM {PAID} GROUP BY 1", "fan_out", "takes"),
        (f"SELECT sum(s.guest_id) OVER () FROM {PAID}", "fan_out", "takes"),
        (f"WITH j AS (SELECT s.*, kind FROM {PAID}) SELECT avg(nights) FROM j", "fan_out", "takes"),
        (
            "SELECT avg(nights) FROM stays JOIN (SELECT stay_id, kind FROM stay_charges "
            "GROUP BY stay_id, kind) k ON k.stay_id = stays.id",
            "fan_out",
            "takes a row once for each matching row of k",
        ),
        (
            "SELECT avg(a.amount) FROM stay_charges a JOIN stay_charges b USING (stay_id)",
            "fan_out",
            "takes a row once for each matching row of b",
        ),
        (
            "SELECT sum(t.n) FROM (SELECT hotel_id, count(*) n FROM stays GROUP BY 1) t "
            "JOIN stays s ON s.hotel_id = t.hotel_id",
            "fan_out",
            "takes",
        ),
        ("SELECT sum(g.id) FROM guests g JOIN guests o ON o.town = g.town", "fan_out", "takes"),
        ("SELECT count(*) FROM hotels WHERE town = 'evora'", "unknown_value", "'Évora'"),
        ("SELECT count(*) FROM hotels WHERE region = 'Norte'", "unknown_value", "'N'"),
        ("SELECT count(*) FROM stays WHERE status <> 'setled'", "unknown_value", "'settled'"),
        ("SELECT id FROM (SELECT * FROM hotels) WHERE town = 'faro'", "unknown_value", "'Faro'"),
        ("SELECT id FROM hotels WHERE name LIKE '%inn%'", "unknown_value", "LOWER"),
        ("SELECT round(sum(amount), 2) FROM stay_charges", "missing_filter", "<> 'void'"),
        ("SELECT sum(coalesce(amount, 0)) FROM stay_charges", "missing_filter", "_any_status"),
        ("SELECT sum(1.0 * amount::DOUBLE) FROM stay_charges", "missing_filter", "takings"),
        ("SELECT sum(if(line = 1, amount, 0)) FROM stay_charges", "missing_filter", "takings"),
        ("SELECT avg(nights) AS stay_length FROM stays", "missing_filter", "stay_length"),
        (
            "SELECT sum(a) AS total_turnover FROM (SELECT abs(amount) AS a FROM stay_charges)",
            "missing_filter",
            "takings",
        ),
        (f"SELECT sum(a) FROM stays JOIN {PER_STAY} ON stay_id = id", "missing_filter", "takings"),
        (
            "SELECT max(n) FROM (SELECT guest_id, sum(nights) AS n FROM stays GROUP BY 1) t "
            f"JOIN stays USING (guest_id) WHERE {KEPT}",
            "missing_filter",
            "nights_sold",
        ),
        (
            "SELECT sum(nights) FROM stays "
            f"WHERE nights > (SELECT avg(nights) FROM stays WHERE {KEPT})",
            "missing_filter",
            "nights_sold",
        ),
        (
            f"SELECT sum(amount) FROM stay_charges LEFT JOIN stays ON id = stay_id AND {KEPT}",
            "missing_filter",
            "takings",
        ),
        (f"SELECT sum(DISTINCT nights) FROM {PAID} WHERE {KEPT}", "equal_values", "EXISTS"),
        ("SELECT avg(DISTINCT nights) FROM stays", "equal_values", "Drop DISTINCT"),
        ("SELECT id FROM stays WHERE lower(channel) = 'Web'", "unknown_value", "write 'web'"),
        ("SELECT id FROM stays WHERE upper(channel) IN ('web')", "unknown_value", "write 'WEB'"),
        ("SELECT id FROM stays WHERE lower(status) = 'setled'", "unknown_value", "'settled'"),
        ("SELECT id FROM stays WHERE trim(channel) = 'Web'", "unknown_value", "'web'"),
        ("SELECT id FROM hotels WHERE lower(name) LIKE '%Inn'", "unknown_value", "one case"),
        ("SELECT sum(line * amount) FROM stay_charges", "missing_filter", "<> 'spa'"),
        ("SELECT count(*) AS bookings FROM stays", "missing_filter", "<> 'void'"),
        ("SELECT sum(line) AS spa_lines FROM stay_charges", "missing_filter", "'spa'"),
        ("SELECT id FROM stays WHERE booked_at > CURRENT_DATE - 3000", "clock", "2025-03-12"),
        ("SELECT id FROM stays WHERE booked_at <= '2023-05-08'", "last_day", "< '2023-05-09'"),
    ],
)
def test_a_problem_is_named_with_its_repair_and_never_shown(checks, sql, check, advice):
    checked = checks(sql)
    assert advice in checked.messages.get(check, "")
    assert checked.verdict == "withheld"


@pytest.mark.parametrize(
    ("sql", "check", "advice"),
    [
        (f"SELECT count(h.id) FROM {STAYED}", "recounted", "row of s"),
        (f"SELECT count(*) AS num_hotels FROM {STAYED}", "recounted", "row of s"),
        (f"SELECT count(*) AS bookings FROM {PAID} WHERE {KEPT}", "recounted", "row of c"),
        ("SELECT count(*) FROM hotels WHERE grade = 'B+'", "unknown_value", "It has 'A', 'A+'"),
        ("SELECT count(*) FROM stays a JOIN stays b USING (guest_id)", "recounted", "distinct"),
        ("SELECT name FROM stays s JOIN hotels h ON h.id = s.id", "unknown_join", "hotel_id ="),
        ("SELECT id FROM hotels WHERE id IN (SELECT id FROM stays)", "unknown_join", "hotel_id ="),
        ("SELECT g.id FROM guests g JOIN hotels h ON h.name = g.town", "unknown_join", "no values"),
        ("SELECT g.id FROM guests g JOIN stay_charges ON amount = g.id", "unknown_join", "Few"),
        ("SELECT name, nights FROM stays, hotels", "unknown_join", "no condition"),
        ("SELECT count(*) FROM stays WHERE status <> 'cancelled'", "unknown_value", "'void'"),
        ("SELECT count(*) FROM stays WHERE status = 'web'", "unknown_value", "stays.channel"),
        ("SELECT avg(nights) * 1.2 FROM stays", "invented", "1.2"),
    ],
)
def test_a_doubt_is_shown_with_a_warning(checks, sql, check, advice):
    checked = checks(sql)
    assert advice in checked.messages.get(check, "")
    assert checked.verdict == "warned"


@pytest.mark.parametrize(
    "figure",
    [
        "max(98765)",
        "max(42)",
        "count(*) * 0 + 1",
        "avg(nights * 1.372)",
        "sum(nights + '98765'::INT)",
        "greatest(count(*), 98765)",
        "sum(CASE WHEN nights > 0 THEN 555 END)",
        "(SELECT max(n) FROM (VALUES (98765)) AS v(n))",
        "(SELECT sum(n) FROM (SELECT nights + 98765 AS n FROM stays))",
        'count(*) AS "up 98765 percent"',
    ],
)
def test_a_number_from_nowhere_cannot_enter_a_figure(checks, figure):
    checked = checks(f"SELECT {figure} FROM stays")
    assert "invented" in checked.messages
    assert checked.verdict == "withheld"


@pytest.mark.parametrize(
    ("figure", "question"),
    [
        ("round(100.0 * count(*) FILTER (WHERE nights > 5) / nullif(count(*), 0), 2)", ""),
        ("avg(nights) * 1.23, avg(nights) - 5000", "with 23% on top, and less 5k"),
        ("avg(nights) * 5.43, 1250 AS meta, 11 AS n", "a 5,43 cada, com meta de 1.250, eleven"),
        ("quantile_cont(nights, 0.95) AS p95, avg(nights) * 24, coalesce(sum(1), 0)", ""),
        ("floor(nights / 5) * 5 + 4, CASE WHEN nights < 17 THEN 2 ELSE 3 END", ""),
        ("ntile(8) OVER (ORDER BY nights), lag(nights, 13) OVER (ORDER BY id)", ""),
        ("2025 - year(booked_at), booked_at + INTERVAL 450 DAY", "in 2025"),
        ('CAST(0 AS DECIMAL(7, 2)), count(*) FILTER (WHERE nights > 4) AS "5+ nights"', ""),
        ("2024 AS year, count(*) FILTER (WHERE year(booked_at) = 2024)", "last year"),
    ],
)
def test_units_settings_and_the_questions_numbers_may(checks, figure, question):
    assert_passes(checks(f"SELECT {figure} FROM stays", question))


ABSENCES = [
    "SELECT name FROM hotels h WHERE NOT EXISTS (SELECT 1 FROM stays WHERE hotel_id = h.id)",
    "SELECT name FROM hotels WHERE id NOT IN (SELECT hotel_id FROM stays WHERE hotel_id > 0)",
    "SELECT id FROM hotels EXCEPT SELECT hotel_id FROM stays",
    "SELECT name, count(s.id) FROM hotels h LEFT JOIN stays s ON s.hotel_id = h.id GROUP BY 1",
    "SELECT name, count(s.id) FROM stays s RIGHT JOIN hotels h ON s.hotel_id = h.id GROUP BY 1",
    "SELECT name FROM hotels h ANTI JOIN stays s ON s.hotel_id = h.id",
    "SELECT name, (SELECT count(*) FROM stays WHERE hotel_id = h.id) FROM hotels h",
    "SELECT name, id IN (SELECT hotel_id FROM stays) FROM hotels",
    "WITH t AS (SELECT hotel_id, count(*) n FROM stays GROUP BY 1) "
    "SELECT name, coalesce(n, 0) FROM hotels LEFT JOIN t ON t.hotel_id = hotels.id",
]


@pytest.mark.parametrize("sql", ABSENCES)
def test_hidden_rows_are_not_taken_for_none(checks, sql):
    checked = checks(sql, asker="partial")
    assert "hidden_rows" in checked.messages
    assert checked.verdict == "withheld"
    assert "hidden from you" in checked.answer.text
    assert_passes(checks(sql, asker="north"))  # who sees every stay of the hotels that they see


@pytest.mark.parametrize(
    ("sql", "asker"),
    [
        (f"SELECT name, count(*) FROM {STAYED} GROUP BY 1", "partial"),
        ("SELECT name FROM hotels WHERE id IN (SELECT hotel_id FROM stays)", "partial"),
        ("SELECT id FROM stays WHERE nights > (SELECT avg(nights) FROM stays)", "partial"),
        ("SELECT s.id, name FROM stays s LEFT JOIN hotels h ON h.id = hotel_id", "partial"),
        (
            "SELECT id FROM hotels EXCEPT SELECT hotel_id FROM stays WHERE channel = 'web'",
            "online",
        ),
    ],
)
def test_someone_who_sees_some_rows_may_ask_about_those(checks, sql, asker):
    assert_passes(checks(sql, asker=asker))


def test_nor_does_a_shared_example_take_them_for_none(checks):
    chat, question = checks.chat, "ponder idle ones"
    answer = checks(ABSENCES[0], "idle ones").answer
    [memory_id] = chat.conversations.feedback(answer.id, "admin", True).trace.learned
    chat.project.analyst.memory.approve(memory_id, Entry("", "admin"))
    assert chat(question, asker="north").basis == "verified"
    assert not chat(question, asker="partial").evidence


def test_the_askers_correction_belongs_to_the_metric(checks):
    checks.chat("takings", "takings should exclude arrived", asker="second")
    sql = f"SELECT sum(amount) FROM {PAID} WHERE {KEPT}"
    assert "arrived" in checks(sql, asker="second").messages["missing_filter"]
    assert_passes(checks(f"{sql} AND status <> 'arrived'", asker="second"))
    assert_passes(checks(sql))


def test_probes_are_few_and_audited(checks):
    towns = ", ".join(f"'town {number}'" for number in range(3 * MAX_PROBES))
    checked = checks(f"SELECT id FROM hotels WHERE town IN ({towns})")
    records = {step.detail["record"] for step in checked.query_steps if step.name == "sql"}
    assert len(records) == 1 + MAX_PROBES


def test_probes_run_on_postgres(postgres_server, tmp_path):
    import psycopg

    with fresh_database(postgres_server) as url:
        with psycopg.connect(url, autocommit=True) as admin:
            admin.execute(";".join(hotels.STATEMENTS))
        with checking(hotels.build(tmp_path / "project", url)) as checks:
            # A probe that failed would count as a finding.
            for sql in (
                f"SELECT line, avg(nights) FROM {PAID} GROUP BY 1",
                "SELECT sum(t.id) FROM (SELECT DISTINCT id FROM hotels) t "
                "JOIN (SELECT * FROM hotels) h USING (id)",
                "SELECT h.name, g.id FROM hotels h JOIN guests g ON g.town = h.town",
                "SELECT sum(line) FROM stay_charges",
                f"SELECT sum(DISTINCT s.id) FROM {PAID}",
                "SELECT sum(nights) FROM stays WHERE id = 1",
            ):
                assert_passes(checks(sql))
            sql = "SELECT id FROM stays WHERE channel = 'Web' AND booked_at <= '2023-05-08'"
            assert {"unknown_value", "last_day"} <= set(checks(sql).messages)


def test_a_probe_sees_only_the_askers_rows(checks):
    """Only in the south do two hotels have one grade."""
    sql = "SELECT sum(a.id) FROM hotels a JOIN hotels b ON b.grade = a.grade"
    assert "fan_out" in checks(sql).messages
    assert_passes(checks(sql, asker="north"))


def test_advice_names_no_join_through_a_hidden_table(checks):
    assert "guests" not in str(checks("SELECT is_member, town FROM stays", asker="north").messages)


def test_a_finding_and_its_probe_are_traced_without_personal_values(checks):
    sql = (
        "SELECT sum(CASE WHEN email = '<EMAIL_1>' THEN g.id END) AS n FROM guests g "
        "JOIN stays ON guest_id = g.id"
    )
    checked = checks(sql, "guest7@example.com")
    assert "<EMAIL_1>" in checked.messages["fan_out"]
    assert "guest7@" not in checked.answer.trace.model_dump_json()


def test_a_figure_may_not_rest_on_a_mask(checks):
    checked = checks("SELECT count(*) FROM stays WHERE channel <> 'web'", asker="desk")
    assert "masked" in checked.messages
    assert checked.verdict == "withheld"
    assert_passes(checks("SELECT id, channel FROM stays", asker="desk"))


@pytest.mark.parametrize("town", ["faro", "Faro"])
def test_a_hidden_value_looks_like_one_that_does_not_exist(checks, town):
    def told(text):
        checked = checks(f"SELECT id FROM hotels WHERE town = '{text}'", asker="north")
        assert "unknown_value" in checked.messages
        assert checked.verdict == "withheld"
        return str((checked.messages, checked.answer.notices)).replace(text, "…")

    assert told(town) == told("zzzz")


def test_only_a_doubt_needs_a_vote():
    assert needs_vote([Finding("recounted", "", "Warning")])
    assert not needs_vote([])


@pytest.mark.parametrize(
    ("results", "winner"),
    [([1, 1], 0), ([1, 2, 2, 2], 1), ([1, None, 1], 0), ([1, 2, 3, 4], None), ([None, None], None)],
)
def test_a_vote_ends_when_one_result_leads_by_two_or_none_can(results, winner):
    vote = Vote(allowed=5)
    for attempt, figure in enumerate(results):
        assert not vote.is_settled()
        vote.add(attempt, Ballot([[figure]]) if figure else None)
    assert vote.is_settled()
    assert vote.winner() == winner


@pytest.mark.parametrize(
    ("prose", "faults"),
    [
        ("It was 1,234,567.89, or about 1.2 million, or 1235k: 123万.", []),
        ("That is 12.5%, or 13%, down 40 on 5 Feb 2024 in Zone 9.", []),
        ("It was 1,234,567.99.", ["1,234,567.99"]),
        ("It was 1.3m, or 12.5 of them.", ["1.3m", "12.5"]),
        ("It doubled, to ９９.", ["99", "doubled"]),
        ("增长了三成", ["三"]),
    ],
)
def test_numbers_in_prose(prose, faults):
    assert ungrounded(prose, [1234567.891, 0.125, -40, "2024-02-05", "Zone 9", None]) == faults
