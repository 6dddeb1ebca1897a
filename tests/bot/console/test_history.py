"""A stored answer stays while its reader may see what it shows."""

from copy import deepcopy

import duckdb
import pytest
import yaml

from steward.bot.service.conversations import Conversations
from steward.bot.service.downloads import download
from steward.bot.service.tables import answers
from steward.bot.service.web_threads import deliver_due
from steward.policy.request import Request, SystemSubject
from tests.support.console import Console
from tests.support.console_pages import THREAD, Page, ask
from tests.support.projects import make_project

TABLES = """
CREATE TABLE customers AS SELECT * FROM (VALUES
    (1, 'North', 'ann@buyer.example', 'ring bo@buyer.example today', 61001),
    (2, 'South', 'cy@buyer.example', 'fine', 61002),
    (3, 'West', 'di@buyer.example', 'fine', 61003)
) AS t(id, region, email, note, income);
CREATE TABLE orders AS SELECT * FROM (VALUES
    (1, 1, 111, 7, DATE '2024-01-05'), (2, 2, 505, 9, DATE '2024-02-08')
) AS t(id, customer_id, amount, fee, ordered_on);
CREATE TABLE other AS SELECT 1 AS id;
"""
CATALOG = yaml.safe_load("""
tables:
  customers: {key: [id], columns: {email: {pii: email}, note: {role: text}}}
  orders: {key: [id]}
joins: [{many: orders.customer_id, one: customers.id}]
metrics:
  revenue: {table: orders, sql: sum(orders.amount), time: orders.ordered_on}
  fees: {table: orders, sql: sum(orders.fee), time: orders.ordered_on}
  net_revenue: {formula: revenue - fees}
  best_sale: {table: orders, sql: max(orders.amount), time: orders.ordered_on}
dimensions:
  region: {sql: customers.region}
""")
POLICY = yaml.safe_load("""
roles:
  seller:
    download: true
    grants:
      - {tables: [customers], rows: "region IN :regions", columns: {note: clear}}
      - {tables: [orders], follows: customers}
      - {tables: [other]}
  owner: {grants: [{tables: ["*"], pii: clear}], download: true}
users:
  sam: {roles: [seller], attributes: {regions: [North, South]}}
  stan: {roles: [seller], attributes: {regions: [North, South]}, duties: [steward]}
  ada: {roles: [owner]}
""")
CUSTOMERS = "SELECT email, note, income FROM customers WHERE id = 1"
GRANT, REGIONS = "roles.seller.grants.0", "users.sam.attributes.regions"
WITHHELD = "Your access has changed"


def edited(document, changes):
    """Returns a copy with each dotted path set to its value."""
    document = deepcopy(document)
    for path, value in changes.items():
        *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
        node = document
        for key in parents:
            node = node[key]
        node[last] = value
    return yaml.safe_dump(document)


class Shop:
    def __init__(self, project):
        self.project, self.console = project, Console(project)
        self.sam = self.console.client("sam")

    def policy(self, changes):
        self.project.policies.import_text(edited(POLICY, changes), "test", "ada", "")

    def catalog(self, changes):
        (self.project.catalog_folder / "catalog.yaml").write_text(edited(CATALOG, changes))
        self.project.refresh()

    def alter(self, sql):
        self.project.gateway.close()
        with duckdb.connect(self.project.root / ".steward/warehouse.duckdb") as database:
            database.execute(sql)
        schema = self.project.gateway.read_schema(Request(SystemSubject("ingest")))
        self.project.catalogs.publish(self.project.catalog_folder, schema)

    def thread(self):
        return Page(self.sam.get(THREAD)).text

    def is_open(self, answer, figure):
        """Whether the thread shows it. Its download must agree."""
        text, file = self.thread(), self.sam.get(f"/answers/{answer}/rows.csv")
        is_shown = figure in text.replace(",", "")
        # A refusal's markup holds a random token, in which any short figure may occur.
        sent = file.text if file.status_code == 200 else Page(file).text
        assert (WITHHELD not in text, figure in sent) == (is_shown, is_shown)
        return is_shown

    def store_as_first_release(self, answer_id, **changes):
        """0.1.0 kept a digest of the asker's access, and not the access itself."""
        turn = Conversations(self.project).turns.get(answer_id)
        old = turn.model_copy(
            update={"shown": None, "answer": turn.answer.model_copy(update=changes)}
        )
        with self.project.state.begin() as connection:
            sealed = self.project.sealer.seal(old)
            connection.execute(answers.update().filter_by(id=answer_id).values(sealed=sealed))


@pytest.fixture
def shop(tmp_path):
    with make_project(tmp_path, TABLES, edited(CATALOG, {}), edited(POLICY, {})) as project:
        yield Shop(project)


HARMLESS = [
    {REGIONS: ["North", "South", "West"]},
    {"users.sam.roles": ["owner"]},
    {"users.sam.roles": ["seller", "owner"]},
    {f"{GRANT}.rows": "region = 'North' OR region = 'South'"},
    {f"{GRANT}.pii": "clear"},
    {f"{GRANT}.columns.region": "hidden"},
    {f"{GRANT}.expires": "2999-01-01"},
    {"roles.seller.deny": [{"tables": ["other"]}]},
    {"users.new": {"roles": ["seller"]}},
]
LOSSES = [
    {REGIONS: ["South", "West"]},
    {REGIONS: []},
    {f"{GRANT}.rows": "region NOT IN :regions"},
    {f"{GRANT}.columns.income": "hidden"},
    {f"{GRANT}.columns.income": "nullify"},
    {f"{GRANT}.columns.email": "last4"},
    {f"{GRANT}.columns": {}},  # the note is scanned now, and holds an address
    {f"{GRANT}.expires": "2001-01-01"},
    {"roles.seller.deny": [{"tables": ["customers"]}]},
    {"roles.seller.metrics_only": True},
    {  # every row without the income, and the income in other rows
        f"{GRANT}.rows": "region = 'West'",
        "roles.seller.grants.2": {"tables": ["customers"], "columns": {"income": "hidden"}},
    },
]


@pytest.mark.parametrize("is_old", [False, True], ids=["now", "0.1.0"])
def test_only_a_loss_withholds_an_answer_and_only_while_it_lasts(shop, is_old):
    _, answer = ask(shop.sam, CUSTOMERS)
    if is_old:
        shop.store_as_first_release(answer)
    shop.catalog({"tables.customers.description": "People who buy."})
    for changes in HARMLESS:
        shop.policy(changes)
        assert shop.is_open(answer, "61001"), changes
    for changes in LOSSES:
        shop.policy(changes)
        assert not shop.is_open(answer, "61001"), changes
    shop.policy({})
    assert shop.is_open(answer, "61001")

    shop.catalog({"tables.customers.columns.income": {"pii": "phone"}})
    assert not shop.is_open(answer, "61001")


def test_rows_that_follow_a_parent_are_lost_with_the_parents(shop):
    _, answer = ask(shop.sam, "revenue")
    shop.policy({REGIONS: ["North", "South", "West"]})
    assert shop.is_open(answer, "616")
    shop.policy({REGIONS: ["North"]})
    assert not shop.is_open(answer, "616")


def test_a_new_scan_withholds_only_text_that_it_would_change(shop):
    _, answer = ask(shop.sam, "SELECT note, income FROM customers WHERE id = 2")
    shop.policy({f"{GRANT}.columns": {}})
    assert shop.is_open(answer, "61002")


def test_a_small_group_limit_withholds_when_it_rises(shop):
    def limit(size):
        shop.policy({"roles.seller.metrics_only": True, "roles.seller.min_group_size": size})

    shop.alter("INSERT INTO orders VALUES (3, 1, 100, 1, DATE '2024-02-09')")
    limit(3)
    _, answer = ask(shop.sam, "revenue")
    for size, is_open in ((3, True), (4, False), (2, True)):
        limit(size)
        assert shop.is_open(answer, "716") == is_open


def test_a_dropped_column_does_not_bring_back_what_was_withheld(shop):
    ada = shop.console.client("ada")
    ask(ada, CUSTOMERS)
    _, answer = ask(shop.sam, CUSTOMERS)
    shop.alter(
        "ALTER TABLE orders ADD COLUMN extra INT; DROP TABLE other; CREATE TABLE other (a INT)"
    )
    assert shop.is_open(answer, "61001")

    shop.policy({f"{GRANT}.columns.income": "hidden"})
    shop.alter("ALTER TABLE customers DROP COLUMN income")
    assert not shop.is_open(answer, "61001")
    assert "61001" in Page(ada.get(THREAD)).text.replace(",", "")


def test_an_old_answer_of_unknown_reach_needs_all_rows_in_clear(shop):
    _, answer = ask(shop.sam, CUSTOMERS)
    shop.store_as_first_release(answer, trace=None)
    assert not shop.is_open(answer, "61001")
    shop.policy({"users.sam.roles": ["owner"]})
    assert shop.is_open(answer, "61001")


def test_an_old_answer_whose_mask_let_more_through_is_withheld(shop):
    _, answer = ask(shop.sam, CUSTOMERS)
    [evidence] = Conversations(shop.project).turns.get(answer).answer.evidence
    rows = (("***@corp.com, SSN 536-22-1234", "", 61001),)
    shop.store_as_first_release(answer, evidence=(evidence.model_copy(update={"rows": rows}),))
    assert not shop.is_open(answer, "536-22-1234")


def test_a_changed_definition_is_named_above_the_answers_that_used_it(shop):
    ask(shop.sam, "net revenue by region")
    ask(shop.sam, "SELECT sum(amount) FROM orders")
    for changes, name in (
        ({"metrics.revenue.description": "Money in."}, None),
        ({"metrics.best_sale.sql": "min(orders.amount)"}, None),
        ({"metrics.fees.filter": "orders.fee > 8"}, "fees"),
        ({"metrics.net_revenue.formula": "revenue - 2 * fees"}, "net revenue"),
        ({"dimensions.region.sql": "upper(customers.region)"}, "region"),
        ({}, None),
        ({"tables.orders.mandatory_filter": "orders.amount > 200"}, "orders"),
    ):
        shop.catalog(changes)
        text = shop.thread()
        assert text.count("The definition of") == (1 if name else 0), changes
        above = text.partition("496")[0]
        assert "496" in text and (not name or f"The definition of {name} has changed" in above)


def test_a_report_and_a_digest_stay_and_carry_the_note(shop, tmp_path):
    ask(shop.sam, "investigate revenue in February 2024", "/chat/00000000000a")
    _, report = ask(shop.sam, "Run the plan", "/chat/00000000000a")
    _, board = ask(shop.sam, "a dashboard for revenue called Sales", "/chat/00000000000b")
    ask(shop.sam, "send me revenue every day")
    conversations = Conversations(shop.project)
    with pytest.MonkeyPatch.context() as patch:
        store = shop.project.analyst.stores.schedules
        patch.setattr(store, "due", lambda *_: store.every("sam"))
        deliver_due(conversations)

    shop.catalog({"metrics.revenue.filter": "orders.amount > 200"})
    note = "The definition of revenue has changed"
    assert "Digest 1. On" in shop.thread().rpartition(note)[2]
    assert note in Page(shop.sam.get("/reports")).text
    for answer in (report, board):
        assert note in shop.sam.get(f"/answers/{answer}/files/0").text.partition("<h1")[0]
    paths, told = download(conversations, report, "sam", tmp_path / "out", "")
    assert note in told and paths[1].read_text().startswith(f"> {note}")

    shop.policy({REGIONS: ["North"]})
    assert WITHHELD in Page(shop.sam.get("/reports")).text
    assert shop.sam.get(f"/answers/{report}/files/0").status_code == 403
    assert "Digest 1. On" not in shop.thread()


def test_a_trace_is_shown_to_a_steward_who_sees_what_the_asker_saw_then(shop):
    _, answer = ask(shop.sam, "revenue")
    stan = shop.console.client("stan")

    def trace():
        return Page(stan.get(f"/quality/trace?answer={answer}")).text

    shop.catalog({"metrics.revenue.filter": "orders.amount > 200"})
    shop.policy({REGIONS: ["North", "South", "West"]})
    assert "616" in trace() and "The definition of revenue has changed" in trace()
    shop.policy({REGIONS: ["North"], "users.stan.attributes.regions": ["North"]})
    assert "616" not in trace()
