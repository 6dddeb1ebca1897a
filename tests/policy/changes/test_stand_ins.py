import pytest

from steward.policy.stand_ins.store import read_stand_ins
from tests.support.company import FILES, NAMES, PAYOUTS, POLICY, SALARIES, csv_of
from tests.support.console import Console
from tests.support.console_pages import Page

RENAME_SALARY = "ALTER TABLE staff RENAME salary TO annual_salary"
RENAME_NAME = "ALTER TABLE customers RENAME name TO holder"
RENAME_PAYROLL = "ALTER TABLE payroll RENAME TO payroll_2026"


@pytest.mark.parametrize(
    ("sql", "hidden"),
    [
        (RENAME_SALARY, "staff.annual_salary"),
        (RENAME_NAME, "customers.holder"),
        (RENAME_PAYROLL, "payroll_2026"),
        ("CREATE TABLE slips AS FROM payroll ORDER BY payout LIMIT 4", "slips"),
        ("CREATE VIEW slips AS FROM payroll AS t(a, b, c)", "slips"),
        ("CREATE TABLE deals_copy AS FROM deals", "deals_copy"),
        ("CREATE TABLE pay AS SELECT id, salary::DECIMAL(12, 2) AS gross FROM staff", "pay.gross"),
        ("CREATE TABLE list AS SELECT upper(name) AS who FROM customers", "list.who"),
        (
            "ALTER TABLE staff ADD salary_eur INT; UPDATE staff SET salary_eur = id",
            "staff.salary_eur",
        ),
        (f"{RENAME_SALARY}; UPDATE staff SET annual_salary = id * 9", "staff.annual_salary"),
        ("CREATE OR REPLACE TABLE staff AS FROM staff AS t(id, salary, team)", "staff.team"),
        ("CREATE VIEW costs AS SELECT id, salary * 12 AS yearly FROM staff", "costs.yearly"),
        ("CREATE TABLE best AS SELECT id, payout FROM staff, payroll LIMIT 1", "best.payout"),
        ("DROP TABLE payroll; CREATE TABLE runs AS SELECT 1 AS a, 2 AS b", "runs"),
    ],
)
def test_what_may_stand_in_for_restricted_data_is_hidden(company, steward, sql, hidden):
    warnings = company.alter(sql)
    table, _, column = hidden.partition(".")

    seen = company.read("ana", table)
    assert seen is None or (column and column not in seen)
    assert company.read("admin", table) is not None
    assert company.secrets_read_by("ana") == company.secrets_read_by("north") == []
    assert any(f"{hidden} may stand in for" in warning for warning in warnings)
    assert f"{hidden} may stand in for" in steward("doctor").out
    assert "until an admin decides" in steward("policy", "explain", "--as", "ana", hidden).out


def test_other_new_columns_and_tables_appear(company):
    warnings = company.alter(
        "ALTER TABLE staff ADD desk INT; UPDATE staff SET desk = id;"
        "ALTER TABLE customers RENAME tier TO plan;"
        "CREATE TABLE visits AS SELECT id, id AS slip_id, 'gold' AS tier FROM customers;"
        "CREATE TABLE tiers AS FROM (VALUES ('gold', 'Leeds'), ('basic', 'York')) AS t(tier, hub);"
        "CREATE TABLE teams AS SELECT DISTINCT team, length(team) AS floor FROM staff"
    )
    assert not [warning for warning in warnings if "stand in" in warning]
    assert list(company.read("ana", "staff")) == ["id", "team", "desk"]
    assert "plan" in company.read("ana", "customers")
    assert len(company.read("ana", "visits")) == 3 and len(company.read("ana", "teams")) == 2


def test_a_column_renamed_beside_a_restricted_one_is_told_apart(company):
    company.alter(f"{RENAME_SALARY}; ALTER TABLE staff RENAME team TO squad")
    assert list(company.read("ana", "staff")) == ["id", "squad"]


def test_a_copy_of_a_large_table_is_recognised_from_part_of_its_rows(company):
    company.alter(
        "CREATE OR REPLACE TABLE staff AS SELECT i AS id, 'ops' AS team, "
        "(hash(i) % 9000000)::INT AS salary FROM range(20000) AS t(i)"
    )
    company.alter(
        "CREATE TABLE extract AS SELECT salary::TEXT AS x, (hash(id, 1) % 9000000)::INT AS y, "
        "id % 7 AS a, id % 5 AS b, id / 3 AS c FROM staff WHERE id % 4 = 1 ORDER BY hash(id, 2)"
    )
    assert list(company.read("ana", "extract")) == ["y", "a", "b", "c"]

    company.import_policy(
        POLICY.replace("salary: hidden", "team: clear").replace(
            "      - tables: [payroll]", "      - {tables: [staff], columns: [salary]}"
        )
    )
    company.alter(
        "CREATE TABLE best AS SELECT id, salary FROM staff ORDER BY salary DESC LIMIT 10;"
        "CREATE TABLE adverts AS SELECT i AS id, 9000000 + i * 5000 AS salary FROM range(9) AS t(i)"
    )
    assert list(company.read("ana", "best")) == ["id"]
    assert list(company.read("ana", "adverts")) == ["id"]  # other values, but a rule has its name


def test_it_stays_hidden_when_renamed_again_and_when_the_old_name_is_cleared(company, steward):
    company.alter(RENAME_SALARY)
    company.import_policy(POLICY.replace("salary: hidden", "team: clear"))
    company.alter("ALTER TABLE staff RENAME annual_salary TO pay")
    assert list(company.read("ana", "staff")) == ["id", "team"]


def test_a_role_with_another_that_sees_the_origin_sees_the_stand_in(company):
    company.import_policy(
        POLICY.replace("leaver: {roles: [analyst]}", "hr: {roles: [analyst, owner]}")
    )
    company.alter(f"{RENAME_SALARY}; {RENAME_PAYROLL}")
    assert company.read("hr", "staff")["annual_salary"] == SALARIES
    assert company.read("hr", "payroll_2026") is None  # a deny beats every grant


def test_deciding_that_it_is_the_same_copies_the_rules(company, steward):
    company.alter(f"{RENAME_SALARY}; {RENAME_NAME}; {RENAME_PAYROLL}")
    waiting = steward("policy", "decide", "--json").json
    names = ["customers.holder", "payroll_2026", "staff.annual_salary"]
    assert [each["name"] for each in waiting["stand_ins"]] == names
    assert waiting["stand_ins"][1]["hidden_from"] == ["analyst", "regional"]

    for name in names:
        assert steward("policy", "decide", name, "--same", "--clear-stale").status == 0

    assert company.read("ana", "customers")["holder"] == ["***"] * len(NAMES)
    assert company.secrets_read_by("ana") == company.secrets_read_by("north") == []
    assert steward("policy", "decide").out == "Nothing waits for a decision.\n"
    assert company.project.policy_file.read_text().startswith("# The leaver")
    assert company.project.catalogs.current().table("customers").column("holder").pii


def test_deciding_that_it_is_unrelated_opens_it_until_it_is_found_again(company, steward):
    company.alter(RENAME_PAYROLL)
    assert (
        "ana gains payroll_2026" in steward("policy", "decide", "payroll_2026", "--unrelated").out
    )
    assert company.read("ana", "payroll_2026")["payout"] == PAYOUTS

    company.alter("DROP TABLE payroll_2026")
    company.alter("CREATE TABLE payroll_2026 AS FROM deals")
    assert company.read("ana", "payroll_2026") is None


def test_a_rollback_takes_a_decision_back(company, steward):
    company.alter(RENAME_SALARY)
    steward("policy", "decide", "staff.annual_salary", "--unrelated")
    assert company.read("ana", "staff")["annual_salary"] == SALARIES
    assert steward("policy", "rollback").status == 0
    assert "annual_salary" not in company.read("ana", "staff")


def test_importing_a_policy_that_names_it_is_a_decision(company, steward):
    company.alter(RENAME_SALARY)
    company.import_policy(POLICY.replace("salary:", "annual_salary:").replace("hidden", "redact"))
    assert company.read("ana", "staff")["annual_salary"] == ["***"] * len(SALARIES)
    # The team lead's second grant does not name it.
    assert set(company.read("lead", "staff")["annual_salary"]) == {None}
    steward("policy", "decide", "staff.annual_salary", "--same")
    assert company.read("lead", "staff")["annual_salary"].count(None) == 3
    assert steward("policy", "decide").out == "Nothing waits for a decision.\n"


def test_a_bad_decision_says_what_is_wrong(company, steward):
    company.alter(RENAME_SALARY)
    assert "Did you mean" in steward("policy", "decide", "staff.anual_salary", "--same").err
    assert steward("policy", "decide", "staff.annual_salary").status == 2


def test_the_console_previews_and_saves_a_decision(company):
    company.alter(f"{RENAME_NAME}; ALTER TABLE staff DROP salary")
    admin = Console(company.project).client("admin")
    page = admin.get("/policy/decisions").text
    assert "customers.holder" in page and "unknown column &#39;salary&#39;" in page

    base = company.project.policies.head().version
    form = {"name": "customers.holder", "verdict": "unrelated", "base": base}
    preview = admin.send_form("/policy/decisions/decide", **form)
    assert "from hidden to clear" in preview.text and "holder" not in company.read(
        "ana", "customers"
    )
    Page(preview).submit(admin, "/policy/save")
    assert company.read("ana", "customers")["holder"] == NAMES

    cleared = admin.send_form("/policy/decisions/clear", base=base + 1)
    Page(cleared).submit(admin, "/policy/save")
    assert "salary" not in company.project.policies.text()


def test_policy_test_agrees_with_the_guard_while_a_decision_waits(company, steward):
    company.alter(f"{RENAME_SALARY}; {RENAME_PAYROLL}")
    cases = company.root / "cases.yaml"
    cases.write_text(
        "- {as: ana, sql: SELECT * FROM staff}\n"
        "- {as: north, sql: SELECT * FROM payroll_2026, expect: refused}"
    )
    assert steward("policy", "test", cases).status == 0


def test_no_value_is_kept_to_recognise_a_copy(company):
    company.alter(RENAME_SALARY)
    with company.project.state.connect() as connection:
        assert read_stand_ins(connection)
        kept = repr(connection.exec_driver_sql("SELECT * FROM ingest_facts").all())
    assert "hashes" in kept and not [salary for salary in SALARIES if str(salary) in kept]


def test_columns_that_always_shared_their_values_can_both_get_new_ones(company, steward):
    company.alter("CREATE TABLE bands AS SELECT salary AS ceiling FROM staff")
    steward("policy", "decide", "bands", "--unrelated")
    company.alter("UPDATE staff SET salary = salary + 1; UPDATE bands SET ceiling = ceiling + 1")
    assert company.read("ana", "bands") == {"ceiling": [salary + 1 for salary in SALARIES]}


def test_a_copy_is_recognised_after_the_mask_key_is_replaced(company, steward):
    (company.root / ".steward" / "mask.key").unlink()
    assert steward("state", "accept-loss", "mask-key", "--reason", "No backup").status == 0
    company.alter("CREATE TABLE bands AS SELECT id, salary AS ceiling FROM staff")
    assert company.secrets_read_by("ana") == []


TEAM_LEAD = """
roles:
  lead:
    grants:
      - {tables: [staff], columns: {salary: hidden, rating: hidden, age: hidden}}
      - {tables: [staff], rows: "team = 'ops'"}
users: {lead: {roles: [lead]}}
"""


@pytest.mark.parametrize("column", ["salary", "rating", "age"])
def test_what_is_clear_in_some_rows_stays_so(company, steward, column):
    company.alter(
        "CREATE OR REPLACE TABLE staff AS SELECT *, ['low', 'high'][id % 3 // 2 + 1] AS rating, "
        "30 + id % 4 AS age FROM staff"
    )
    company.import_policy(TEAM_LEAD)
    before = company.read("lead", "staff")[column]
    assert before.count(None) == 3

    company.alter(f"ALTER TABLE staff RENAME {column} TO other")
    assert "other" not in company.read("lead", "staff")
    steward("policy", "decide", "staff.other", "--same", "--clear-stale")
    assert company.read("lead", "staff")["other"] == before


@pytest.mark.parametrize(
    ("table", "going"),
    [("staff", "ALTER TABLE staff DROP salary"), ("payroll", "DROP TABLE payroll")],
)
def test_what_returns_after_its_rule_was_cleared_waits_for_a_decision(
    company, steward, table, going
):
    company.alter(going)
    steward("policy", "decide", "--clear-stale")
    assert steward("policy", "decide").out == "Nothing waits for a decision.\n"
    company.alter("ALTER TABLE staff ADD desk INT; CREATE TABLE rooms AS SELECT 1 AS n")
    assert "desk" in company.read("ana", "staff") and company.read("ana", "rooms")

    company.alter("ALTER TABLE staff DROP desk")
    warnings = company.load(f"{table}.csv", csv_of(FILES[table]))

    assert company.secrets_read_by("ana") == [] and "its rule was removed" in warnings[0]
    steward("policy", "decide", table, "--unrelated")
    assert company.secrets_read_by("ana") != []


def test_a_copy_into_a_table_with_another_row_rule_is_hidden(company):
    company.import_policy("""
roles:
  lead:
    grants:
      - {tables: [staff], rows: "team = 'ops'"}
      - {tables: [customers], rows: "id > 0"}
users: {lead: {roles: [lead]}}
""")
    company.alter(
        "CREATE OR REPLACE TABLE customers AS "
        "SELECT customers.*, salary AS figure FROM customers JOIN staff USING (id)"
    )
    assert company.secrets_read_by("lead") == [str(salary) for salary in SALARIES[::2]]
