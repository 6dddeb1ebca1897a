"""`init --from URL`, then filtered and masked queries through the gateway, on every engine."""

import re
from pathlib import Path

import pytest

from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.policy.request import QueryFailed, Refused, Request, SystemSubject

POLICY = """
roles:
  manager:
    grants:
      - tables: [customers]
        rows: state IN :states
        columns: {born: year, card: last4, vip: hidden}
      - tables: [orders]
        rows: customer_id IN (SELECT id FROM customers WHERE state IN :states)
  researcher:
    grants: [{tables: [customers], columns: {email: hash, state: redact, born: nullify}}]
users:
  north: {roles: [manager], attributes: {states: [BA, "O'Neil\\\\"]}}
  lab: {roles: [researcher]}
"""


@pytest.fixture(scope="module")
def project(engine, tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    assert init_project(root, engine.url).warnings == ()
    with Project(root) as opened:
        opened.policies.import_text(POLICY, "policy", "test", "")
        yield opened


def rows(project, sql, subject="north"):
    return project.gateway.run(sql, Request(subject)).rows


def test_init_finds_keys_joins_pii_and_values(project):
    catalog = project.catalogs.current()
    orders, customers = catalog.table("orders"), catalog.table("customers")
    assert [str(join).lower() for join in orders.joins] == ["orders.customer_id>customers"]
    assert (orders.key[0].lower(), orders.time.lower()) == ("id", "placed_at")
    assert customers.column("email").pii == ("email",)
    found = project.catalogs.values.find(["sao paulo", "ana example com"])
    assert [value for _, _, value in found] == ["São Paulo"]


def test_rows_are_filtered_inside_joins_and_ctes(project):
    sql = """
        WITH orders_of AS (SELECT customer_id, sum(amount) AS total FROM orders GROUP BY 1)
        SELECT c.state, sum(o.total) FROM orders_of o LEFT JOIN customers c ON c.id = o.customer_id
        GROUP BY c.state
    """
    assert [(state, float(total)) for state, total in rows(project, sql)] == [("BA", 35.3)]


def test_cells_are_masked_and_a_hidden_column_is_gone(project):
    found = rows(project, "SELECT * FROM customers ORDER BY id")
    # fakesnow, unlike Snowflake, truncates a date to a timestamp.
    assert [(*row[:3], f"{row[3]:%Y-%m-%d}", *row[4:]) for row in found] == [
        (1, "***@example.com", "BA", "1990-01-01", "***1111"),
        (2, "***@example.org", "BA", "1985-01-01", "***"),
    ]
    assert rows(project, "SELECT id FROM customers WHERE email = 'ana@example.com'") == ()


def test_a_hash_hides_the_value_and_keeps_it_distinct(project):
    found = rows(project, "SELECT email, state, born FROM customers", "lab")
    assert len({email for email, _, _ in found if "@" not in email}) == 3
    assert {row[1:] for row in found} == {("***", None)}


@pytest.mark.parametrize(
    "sql", ["SELECT vip FROM customers", "SELECT * FROM hr.staff", "SELECT * FROM big_orders"]
)
def test_what_is_not_granted_is_refused(project, sql):
    with pytest.raises(Refused):
        rows(project, sql)


def test_the_password_stays_out_of_the_settings(snowflake_engine, tmp_path):
    init_project(tmp_path, snowflake_engine.url.replace(":p@", ":s3%40cret@"))
    assert "s3" not in (tmp_path / "steward.yaml").read_text()
    assert (tmp_path / ".steward/warehouse.password").stat().st_mode & 0o777 == 0o600
    logins = [request["data"] for request in snowflake_engine.requests() if "data" in request]
    assert logins[-1]["PASSWORD"] == "s3@cret"


def test_a_huge_scan_is_refused_and_scouted_from_its_first_rows(snowflake_engine, tmp_path):
    (tmp_path / "steward.yaml").write_text(
        f"warehouse: {{url: '{snowflake_engine.url}', max_scan_gb: 1, schemas: [public]}}"
    )
    found = ingest(tmp_path)
    assert (found.rows["CUSTOMERS"], found.pii["CUSTOMERS.EMAIL"]) == (None, "email")
    assert "CUSTOMERS is too large to scan" in "".join(found.warnings)
    with Project(tmp_path) as project:
        assert project.catalogs.current().table("customers").key == ()
        assert project.catalogs.values.find(["sao paulo"]) == []
        with pytest.raises(Refused, match="more than 1 GB"):
            rows(project, "SELECT count(*) FROM orders", SystemSubject("doctor"))


def test_the_documented_postgres_grants_are_enough(postgres_url, tmp_path):
    import psycopg

    manual = (Path(__file__).parents[2] / "docs/warehouses.md").read_text()
    grants = re.search(r"## Postgres.*?```sql(.*?)```", manual, re.DOTALL)[1]
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute("""
            CREATE SCHEMA sales; CREATE TABLE public.secrets (id int);
            CREATE TABLE sales."Carriers" (id int PRIMARY KEY, tags text[], doc json, u uuid);
            CREATE TABLE sales.parcels (id int, via int REFERENCES sales."Carriers");
            INSERT INTO sales."Carriers" VALUES (1, '{a}', '{}', gen_random_uuid());
            INSERT INTO sales.parcels VALUES (1, 1), (2, 1)
        """)
        admin.execute(grants.replace("analytics", postgres_url.rpartition("/")[2]))
    found = init_project(tmp_path, postgres_url.replace("postgres@", "steward@"))
    assert (found.rows, found.warnings) == ({"sales.Carriers": 1, "sales.parcels": 2}, ())
    with Project(tmp_path) as project:
        [join] = project.catalogs.current().table("sales.parcels").joins
    assert str(join) == "sales.parcels.via>sales.Carriers"  # only its declaration says so


def test_a_failed_init_gives_the_cause_and_leaves_nothing(postgres_server, tmp_path):
    with pytest.raises(QueryFailed, match='database "missing" does not exist'):
        init_project(tmp_path / "new", f"{postgres_server}/missing")
    assert list(tmp_path.iterdir()) == []
