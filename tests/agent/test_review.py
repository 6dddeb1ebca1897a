"""What the checks tell a model about its SQL."""

import shutil

import pytest

from steward.agent.review.numbers import ungrounded
from tests.support import hotels
from tests.support.model import GIVE_UP, NEEDS_SQL, query, scripted_model

PAID = "stay_charges c JOIN stays s ON s.id = c.stay_id"
STAYED = "hotels h JOIN stays s ON s.hotel_id = h.id"
KEPT = f"SELECT sum(amount) FROM {PAID} WHERE status <> 'void'"


@pytest.fixture(scope="module")
def checks(hotel_root, tmp_path_factory):
    root = shutil.copytree(hotel_root, tmp_path_factory.mktemp("review") / "project")
    (root / "catalog" / "keys.yaml").write_text("tables: {stay_charges: {key: [stay_id, line]}}")
    with scripted_model() as model:
        settings = f"model: {{name: scripted, base_url: '{model.url}', voting: never}}"
        (root / "steward.yaml").write_text(settings)
        with hotels.Chat(root) as chat:

            def run(sql, question="", asker="admin"):
                model.replies = [NEEDS_SQL, query(sql), GIVE_UP]
                steps = chat(f"ponder {question}", asker=asker).trace.steps
                assert any(step.name == "sql" for step in steps if step.kind == "call")
                return {s.name: s.detail["message"] for s in steps if s.kind == "check"}

            yield run


@pytest.mark.parametrize(
    ("sql", "question"),
    [
        (KEPT, "takings"),
        (f"SELECT sum(c.amount * s.nights) FROM {PAID}", ""),
        (f"SELECT count(DISTINCT s.id), max(s.nights), count(*) FROM {PAID}", ""),
        (f"SELECT sum(CASE WHEN s.nights > 2 THEN c.amount END) FROM {PAID}", ""),
        ("SELECT sum(nights) FROM stays s, hotels h WHERE h.id = s.hotel_id", ""),
        (
            "WITH t AS (SELECT stay_id, sum(amount) a FROM stay_charges GROUP BY 1) "
            "SELECT sum(nights), sum(a) FROM stays LEFT JOIN t ON t.stay_id = stays.id",
            "",
        ),
        ("SELECT id FROM stays s WHERE EXISTS (SELECT 7 FROM hotels WHERE id = s.hotel_id)", ""),
        ("SELECT count(*) FROM stays WHERE channel IN ('web', 'phone')", "web or phone"),
        ("SELECT id FROM stays WHERE nights >= 4 LIMIT 5", "5 with over 3 nights"),
        ("SELECT id FROM stays WHERE year(booked_at) = 2024", "in 2024"),
        ("SELECT id FROM stays WHERE date_trunc('month', booked_at) = '2025-02-01'", "last month"),
        (f"{KEPT} AND booked_at >= '2025-02-01' AND booked_at < DATE '2025-03-01'", "last month"),
        (f"{KEPT} AND arrived_on BETWEEN '2025-02-01' AND '2025-02-28'", "last month"),
        (f"{KEPT} AND booked_at::DATE BETWEEN '2025-02-01' AND '2025-02-28'", "last month"),
        ("SELECT id FROM stays WHERE year(booked_at) > 2023", "after 2023"),
        ("SELECT DISTINCT name FROM hotels h JOIN stays ON hotel_id = h.id", "hotels with stays"),
        (f"SELECT name, max(amount) FROM {PAID} JOIN hotels h ON hotel_id = h.id GROUP BY 1", ""),
        ("SELECT name FROM hotels WHERE id IN (SELECT hotel_id FROM stays)", "hotels with stays"),
        (f"SELECT count(DISTINCT h.id) FROM {STAYED}", "how many hotels had stays"),
        (f"SELECT count(*) FROM {STAYED} WHERE town = 'Braga'", "how many stays in Braga"),
        (f"SELECT sum(s.nights) FROM {PAID} WHERE c.line = 2", "line 2"),
        (f"SELECT s.id FROM {STAYED} WHERE town <> 'Braga'", "stays not in Braga"),
        (
            "SELECT name FROM hotels h WHERE NOT EXISTS "
            "(SELECT 1 FROM stays WHERE hotel_id = h.id AND nights > 90)",
            "hotels with no stays of more than 90 nights",
        ),
        ("SELECT id FROM stays WHERE nights <= 3", "nights not more than 3"),
        ("SELECT id FROM stays WHERE 3 <= nights", "at least 3 nights"),
        (
            "SELECT channel FROM stays GROUP BY 1 HAVING avg(nights) > 3",
            "channels whose average nights is over 3",
        ),
        (
            "SELECT channel, avg(nights) FROM stays WHERE nights > 3 GROUP BY 1",
            "average nights by channel where nights is over 3",
        ),
        (
            "SELECT * FROM (SELECT channel, avg(nights) AS nights FROM stays GROUP BY 1) "
            "WHERE nights > 3",
            "channels whose average nights is over 3",
        ),
        ("SELECT * FROM hotels", "the grade"),
        (
            "SELECT avg(nights), count(*) FROM stays s LEFT JOIN stay_charges c "
            "ON c.stay_id = s.id WHERE c.stay_id IS NULL",
            "how many stays have no charges",
        ),
        ("SELECT sum(nights) FROM stays s SEMI JOIN stay_charges c ON c.stay_id = s.id", ""),
        (
            "WITH t AS (SELECT stay_id, kind FROM stay_charges GROUP BY 1, 2) "
            "SELECT sum(nights) FROM stays JOIN t ON t.stay_id = stays.id WHERE t.kind = 'spa'",
            "",
        ),
        (
            "WITH t AS (SELECT *, count(*) n FROM hotels GROUP BY 1, 2, 3, 4, 5) "
            "SELECT sum(nights) FROM stays JOIN t ON t.id = hotel_id",
            "",
        ),
        (
            f"SELECT name, count(*) FROM {STAYED} WHERE status <> 'void' GROUP BY 1",
            "stays per hotel, excluding void",
        ),
        (f"SELECT count(*) FROM {STAYED}", "how many hotel stays"),
        (
            "SELECT h.id, max(s.id) FROM hotels h LEFT JOIN stays s ON hotel_id = h.id GROUP BY 1",
            "even hotels with no stays",
        ),
        (
            "SELECT hotel_id FROM stays GROUP BY 1 ORDER BY avg(nights) DESC LIMIT 1",
            "the highest average nights per stay",
        ),
        ("SELECT id FROM stays WHERE nights >= 6", "a minimum of 6 nights"),
        ("SELECT id FROM stays WHERE nights >= 6", "nights at or above 6"),
        ("SELECT id FROM guests WHERE town IN (SELECT town FROM hotels)", ""),
        ("SELECT id FROM stays ORDER BY nights DESC LIMIT 1", "the most nights"),
        ("SELECT hotel_id, max(nights) FROM stays GROUP BY 1", "the most nights for each hotel"),
    ],
)
def test_sound_sql_passes(checks, sql, question):
    assert checks(sql, question) == {}


@pytest.mark.parametrize(
    ("sql", "question", "check", "advice"),
    [
        ("SELECT * FROM stay", "", "unknown_name", "'stays'"),
        ("SELECT nigths FROM stays", "", "unknown_name", "'nights'"),
        ("SELECT grade FROM stays", "", "unknown_name", "hotels.grade"),
        (f"SELECT c.nights FROM {PAID}", "", "unknown_name", "Write s.nights"),
        ('SELECT id FROM stays WHERE channel = "web"', "", "unknown_name", "single quotes"),
        ("SELECT id FROM stays JOIN hotels ON hotels.id = hotel_id", "", "invalid", "stays.id or"),
        ("SELECT channel, count(*) FROM stays", "", "invalid", "channel must be in GROUP BY"),
        ("SELECT id FROM stays WHERE nights = max(nights)", "", "invalid", "HAVING"),
        ("SELECT avg(grade) FROM hotels", "", "invalid", "hotels.grade is text"),
        (f"SELECT sum(s.nights) FROM {PAID}", "", "fan_out", "each matching row of c"),
        (
            "SELECT avg(nights) FROM stays JOIN (SELECT stay_id, kind FROM stay_charges "
            "GROUP BY stay_id, kind) k ON k.stay_id = stays.id",
            "",
            "fan_out",
            "row of k",
        ),
        (
            "SELECT sum(a.amount) FROM stay_charges a JOIN stay_charges b USING (stay_id)",
            "",
            "fan_out",
            "row of b",
        ),
        (
            "SELECT count(*) FROM stays s JOIN hotels h ON h.id = s.id",
            "",
            "unknown_join",
            "stays.hotel_id = hotels.id",
        ),
        (
            "SELECT DISTINCT name FROM hotels h JOIN stays ON hotel_id = h.id "
            "JOIN guests g ON g.id = guest_id",
            "",
            "idle_join",
            "join to stays",
        ),
        ("SELECT id FROM stays WHERE hotels.grade = 'A'", "", "unknown_name", "Join hotels"),
        ("SELECT id FROM hotels WHERE id IN (SELECT voucher FROM stays)", "", "invalid", "CAST"),
        ("SELECT grade FROM stays JOIN hotels WHERE nights = 1", "", "syntax", "no ON"),
        ("SELECT count(*) FROM stays, hotels", "", "unknown_join", "no condition"),
        ("SELECT count(*) FROM hotels WHERE town = 'evora'", "", "unknown_value", "'Évora'"),
        ("SELECT count(*) FROM stays WHERE status <> 'web'", "", "unknown_value", "stays.channel"),
        ("SELECT sum(amount) FROM stay_charges", "takings", "missing_filter", "<> 'void'"),
        (KEPT, "last month", "window", "lacks it"),
        (f"{KEPT} AND booked_at > CURRENT_DATE - 3000", "last month", "window", "literals"),
        (f"{KEPT} AND booked_at >= '2025-02-11'", "last month", "window", "< '2025-03-01'"),
        (
            f"{KEPT} AND booked_at BETWEEN '2025-02-01' AND '2025-02-28'",
            "last month",
            "window",
            "differs",
        ),
        (f"{KEPT} AND year(booked_at) = 2023", "in 2024", "window", "the year 2024"),
        ("SELECT count(*) FROM stays", "in Braga", "dropped", "Braga"),
        ("SELECT max(nights) FROM stays WHERE id < 0", "", "empty", "only NULL"),
        ("SELECT grade FROM stay_charges", "", "unknown_name", "AND stays.hotel_id = hotels.id"),
        (
            "SELECT id FROM hotels WHERE id IN (SELECT id FROM stays)",
            "",
            "unknown_join",
            "hotel_id",
        ),
        (
            "SELECT sum(nights) FROM stays s LEFT JOIN stay_charges c ON c.stay_id = s.id "
            "WHERE c.stay_id IS NOT NULL",
            "",
            "fan_out",
            "row of c",
        ),
        (f"SELECT count(*) FROM {STAYED}", "how many hotels had stays", "recounted", "row of s"),
        (
            f"SELECT DISTINCT name FROM {STAYED} WHERE channel <> 'web'",
            "hotels with no web stays",
            "exclusion",
            "NOT EXISTS",
        ),
        ("SELECT name FROM hotels ORDER BY town", "hotels by grade", "unread", "hotels.grade"),
        ("SELECT id FROM stays WHERE nights > 3", "at least 3 nights", "bound", ">="),
        ("SELECT id FROM stays WHERE nights <= 3", "more than 3 nights", "bound", "means >;"),
        (
            "SELECT channel, avg(nights) FROM stays WHERE nights > 3 GROUP BY 1",
            "channels whose average nights is over 3",
            "bound",
            "HAVING",
        ),
        ("SELECT show.id FROM stays AS show", "", "syntax", 'write "show"'),
        ("SELECT channel, max(count(*)) FROM stays GROUP BY 1", "", "invalid", "hold another"),
        ("SELECT id FROM stays WHERE nights >= 3", "nights大于3", "bound", "means >;"),
        ("SELECT name FROM hotels WHERE town = 'Braga'", "not in Braga", "negation", "'not'"),
        (f"SELECT DISTINCT name FROM {STAYED}", "hotels without stays", "negation", "'without'"),
        ("SELECT id, nights FROM stays", "the most nights", "extreme", "'most'"),
        (
            "SELECT hotel_id, nights FROM stays ORDER BY 2 DESC LIMIT 1",
            "the most nights for each hotel",
            "extreme",
            "each group",
        ),
    ],
)
def test_a_fault_is_named_with_its_repair(checks, sql, question, check, advice):
    assert advice in checks(sql, question).get(check, "")


@pytest.mark.parametrize(
    "figure",
    [
        "max(98765)",
        "max(42)",
        "count(*) * 0 + 1",
        "count(*) + 42",
        "sum(nights * 1.37)",
        "sum(nights + '98765'::INT)",
        "greatest(count(*), 98765)",
        "sum(CASE WHEN nights > 0 THEN 55 END)",
        "(SELECT max(n) FROM (VALUES (98765)) AS v(n))",
        "(SELECT sum(n) FROM (SELECT nights + 98765 AS n FROM stays))",
        'count(*) AS "up 98765 percent"',
    ],
)
def test_a_number_from_nowhere_cannot_enter_a_figure(checks, figure):
    assert "invented" in checks(f"SELECT {figure} FROM stays")


@pytest.mark.parametrize(
    ("figure", "question"),
    [
        ("round(100.0 * count(*) FILTER (WHERE nights > 5) / nullif(count(*), 0), 2)", ""),
        ("sum(nights) * 1.23, sum(nights) - 5000", "with 23% on top, and less 5k"),
        ("quantile_cont(nights, 0.95) AS p95, avg(nights) * 24, coalesce(sum(1), 0)", ""),
        ("floor(nights / 5) * 5 + 4, CASE WHEN nights < 17 THEN 2 ELSE 3 END", ""),
        ("ntile(8) OVER (ORDER BY nights), lag(nights, 13) OVER (ORDER BY id)", ""),
        ("2025 - year(booked_at), booked_at + INTERVAL 450 DAY", ""),
    ],
)
def test_units_settings_and_the_questions_numbers_may(checks, figure, question):
    assert checks(f"SELECT {figure} FROM stays", question) == {}


def test_advice_names_no_join_through_a_hidden_table(checks):
    assert "guests" not in str(checks("SELECT is_member, town FROM stays", asker="north"))


def test_a_finding_is_traced_without_personal_values(checks):
    sql = (
        "SELECT sum(CASE WHEN email = '<EMAIL_1>' THEN g.id END) FROM guests g "
        "JOIN stays ON guest_id = g.id"
    )
    assert "<EMAIL_1>" in checks(sql, "guest7@example.com")["fan_out"]


def test_a_figure_may_not_rest_on_a_mask(checks):
    assert "masked" in checks("SELECT count(*) FROM stays WHERE channel <> 'web'", asker="desk")
    assert checks("SELECT id, channel FROM stays", asker="desk") == {}


def test_a_hidden_value_looks_like_one_that_does_not_exist(checks):
    found = (
        checks(f"SELECT id FROM hotels WHERE town = '{town}'", asker="north")["unknown_value"]
        for town in ("faro", "zzzz")
    )
    assert len({message.replace("faro", "zzzz") for message in found}) == 1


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
