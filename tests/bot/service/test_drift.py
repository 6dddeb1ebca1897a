"""What rests on something that stopped holding is refused, and nothing else is."""

from types import SimpleNamespace

import pytest

from steward.agent.tasks.query import Sql
from steward.audit.entry import Entry
from steward.bot.service import drift
from steward.bot.service import ingest as service
from steward.bot.service.chat.drift_notices import tell_owners
from steward.bot.service.chat.events import Place
from steward.bot.service.chat.platform import Audience, PlatformError
from steward.bot.service.doctor import check_project
from steward.catalog.changes import roll_back
from steward.core.errors import ConfigError
from tests.support.console import Console
from tests.support.depot import Depot, faulty, sound
from tests.support.hotels import Chat, plain

FREIGHT = sum(range(101, 141))
BY_MODE = {("Rail", sum(range(102, 141, 2))), ("Road", sum(range(101, 141, 2)))}
JOIN = "joins: [{many: loads.carrier_id, one: carriers.carrier_id}]\n"
METRIC = "metrics: {freight: {table: loads, sql: sum(charge)}}\n"
STEWARD = """
roles: {owner: {grants: [{tables: ["*"]}]}}
users: {admin: {roles: [owner], duties: [steward]}}
"""
WHO = Entry("", "admin")


def rows(answer):
    assert answer.status == "answered", answer.text
    return set(plain(answer.evidence[0].rows, ordered=True))


def only(tables, *names):
    return {name: tables[name] for name in names}


@pytest.fixture(scope="module")
def drifted(tmp_path_factory):
    depot = Depot(tmp_path_factory.mktemp("depot"), sound())
    with Chat(depot.root) as chat:
        assert drift.fault_warnings(chat.project) == []
    warnings = depot.load(faulty()).warnings
    with Chat(depot.root) as chat:
        chat.warnings = warnings
        yield chat


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("freight by mode", "carriers should have one row for each carrier_id"),
        ("rail freight", "8 of its 16 rows"),
        ("total hours", "shifts should have one row for each shift_id"),
        ("total minutes by depot", "drivers has several rows for some driver_id"),
        ("total gift", "tips has doubled"),
        ("number of parcels by seal id", "seals has several rows for some parcel_id"),
        ("heaviest", "parcels.weight held numbers"),
        ("max weight", "parcels.weight held numbers"),
        ("top 3 parcels by weight", "parcels.weight held numbers"),
        ("number of trips in January 2024", "trips.left_on held dates"),
        ("claim count by zone", "claims.dock has no match in docks"),
        ("payouts", "No row has 'withdrawn'. The column has 'dropped'."),
        ("fines", "The column has 'cancelled'."),
        ("tolls", "Amounts in crossings.toll"),
        ("fuel", "Amounts in fills.cost"),
        ("pallets", "stock_daily should have one row for each bay_id, snapshot_date"),
        ("scan count by month", "scans.scan_day should hold dates as yyyymmdd"),
        ("permit count by band", "Versions in bands overlap"),
        ("按 mode 的 freight", "应只有一行"),
    ],
)
def test_what_rests_on_a_fault_is_refused_with_its_cause(drifted, question, cause):
    answer = drifted(question)

    assert (answer.status, answer.evidence) == ("refused", ())
    assert cause in answer.text
    assert "steward ingest" in answer.text


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("freight", FREIGHT),
        ("number of parcels", 40),
        ("number of trips", 40),
        ("number of seals", 41),
        ("max hours", 8.5),
        ("claim count", 40),
        ("total minutes", 600),
        ("number of crossings", 40),
        ("permit count", 40),
    ],
)
def test_what_does_not_rest_on_one_is_answered(drifted, question, figure):
    assert rows(drifted(question)) == {(figure,)}


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(charge) FROM loads JOIN carriers USING (carrier_id)",
        "WITH p AS (SELECT weight AS w FROM parcels) SELECT max(w) FROM p",
        "SELECT parcel_id, weight FROM parcels ORDER BY 2 DESC LIMIT 1",
        "SELECT sum(weight) FROM parcels",
    ],
)
def test_sql_that_is_kept_or_written_by_a_model_is_refused(drifted, sql):
    answer = drifted(Sql(sql=sql))

    assert answer.status == "refused"
    assert "steward ingest" in answer.text


def test_typed_sql_runs_with_a_warning(drifted):
    answer = drifted("SELECT sum(charge) FROM loads JOIN carriers USING (carrier_id)")

    assert rows(answer) == {(2 * FREIGHT,)}
    assert sum("carriers should have one row" in notice for notice in answer.notices) == 1


@pytest.mark.parametrize(
    ("question", "hidden"),
    [("freight by mode", "16"), ("fines", "cancel"), ("total hours", "shift_id")],
)
def test_a_cause_tells_a_restricted_person_nothing_hidden(drifted, question, hidden):
    assert hidden in drifted(question).text

    answer = drifted(question, asker="olga")

    assert answer.status == "refused"
    assert hidden not in answer.text


def test_ingest_the_checks_and_the_console_show_it(drifted):
    cause, project = "carriers should have one row", drifted.project
    [doctor] = (check for check in check_project(project) if check.name == "drift")
    pages = Console(project).client("admin")

    assert any(cause in each and "rail_freight" in each for each in drifted.warnings)
    assert any(cause in f.text for f in drift.check_catalog(project) if f.kind == "broken")
    assert doctor.status == "failed"
    assert cause in pages.get("/knowledge/table?name=carriers").text
    assert cause in pages.get("/knowledge/metric?name=rail_freight").text
    assert cause not in pages.get("/knowledge/metric?name=freight").text


class Messenger:
    """A chat platform whose first post meets an outage."""

    def __init__(self):
        self.posts, self.is_down = [], True

    def open_private(self, user, origin):
        return Place(platform="slack", conversation=user, private=True)

    def audience(self, place):
        return Audience.MEMBERS

    def post(self, place, reply):
        if self.is_down:
            self.is_down = False
            raise PlatformError("down", transient=True)
        self.posts.append((place.conversation, reply.text))


def test_each_owner_is_told_once_and_else_the_stewards(drifted):
    slack = Messenger()
    parts = SimpleNamespace(conversations=drifted.conversations, platforms={"slack": slack})

    for _ in range(3):
        tell_owners(parts)

    assert len(slack.posts) == len(drift.fault_warnings(drifted.project))
    [to_olga] = (text for to, text in slack.posts if to == "UOLGA")
    [to_channel] = (text for to, text in slack.posts if to == "C1")
    assert "rail_freight" in to_olga and "16" not in to_olga
    assert "fines" in to_channel and "cancelled" not in to_channel
    assert any(to == "UADMIN" and "parcels.weight" in text for to, text in slack.posts)


def test_a_fault_covers_the_swap_and_follows_undo_rollback_and_consent(tmp_path, monkeypatch):
    depot = Depot(tmp_path, only(sound(), "loads", "carriers"), METRIC, STEWARD)
    doubled = only(faulty(), "carriers")
    put_in_place, seen = service._put_in_place, []

    def watched_swap(*arguments):
        seen.append(chat("number of carriers").status)
        put_in_place(*arguments)
        seen.append(chat("number of carriers").status)

    with Chat(depot.root) as chat:
        version = chat.project.catalogs.current().version
        with monkeypatch.context() as patched:
            patched.setattr(service, "_put_in_place", watched_swap)
            depot.load(doubled)
            service.undo(depot.root)
        assert seen == ["refused"] * 4
        assert rows(chat("freight by mode")) == BY_MODE

        service.undo(depot.root, redo=True)
        pages = Console(chat.project).client("admin")
        assert "The data is right as it is" in pages.get("/knowledge/table?name=carriers").text
        pages.send_form("/knowledge/drift", table="carriers")
        assert rows(chat("number of carriers")) == {(16,)}

        roll_back(chat.project.catalogs, chat.project.audit, WHO, version)
        assert chat("freight by mode").status == "refused"


def test_new_definitions_are_tested_at_first_use_and_heal_when_mended(tmp_path):
    tables = only(faulty(), "loads", "parcels", "tickets")
    heading, current = sound()["carriers"]
    versions = [[*row, 1] for row in current] + [[n, "Sea", 0] for n, _ in current]
    depot = Depot(tmp_path, tables | {"carriers": (f"{heading} live", versions)}, "{}", "")

    def asked(catalog, question):
        depot.define(catalog)
        chat.project.refresh()
        return chat(question)

    with Chat(depot.root) as chat:
        assert asked(JOIN + METRIC, "freight by mode").status == "refused"
        with pytest.raises(ConfigError, match="cannot be meant"):
            drift.accept(chat.project, WHO, "carriers")
        live = "tables: {carriers: {mandatory_filter: live = 1}}"
        assert rows(asked(JOIN + METRIC + live, "freight by mode")) == BY_MODE
        assert asked(METRIC + "tables: {loads: {key: [carrier_id]}}", "freight").status == "refused"

        most = "metrics: {heaviest: {table: parcels, sql: 'max(%s)'}}"
        assert "sorts 999 after 5000" in asked(most % "weight", "heaviest").text
        assert chat(Sql(sql="SELECT parcel_id FROM parcels ORDER BY weight")).status == "refused"
        assert rows(asked(most % "try_cast(weight AS double)", "heaviest")) == {(5000.5,)}

        fines = 'metrics: {fines: {table: tickets, sql: sum(fine), filter: "state NOT IN (%s)"}}'
        assert asked(fines % "'canceld'", "fines").status == "refused"
        assert rows(asked(fines % "'canceled', 'cancelled'", "fines")) == {(900,)}


def test_ordinary_growth_is_no_fault_and_an_unchanged_ingest_runs_no_test(tmp_path):
    tables = only(sound(), "loads", "carriers", "tickets")
    fines = "metrics: {fines: {table: tickets, sql: sum(fine), filter: \"state = 'paid'\"}}"
    depot = Depot(tmp_path, tables, JOIN + fines, "")
    tables["loads"][1].extend([n, 9 if n == 50 else 1, "2024-03-01", 3 * n] for n in range(41, 90))
    tables["loads"][1].append([90, 1, "2024-03-02", 9_000_000])
    tables["tickets"][1].extend([[41, "unpaid", 30], [42, "PAID", 30]])

    depot.load(tables)

    with Chat(depot.root) as chat:
        assert drift.fault_warnings(chat.project) == []
        assert rows(chat("fines")) == {(930,)}
        before = len(list(chat.project.audit.records()))
        service.ingest(depot.root)
        assert not any(
            record.proposed_sql for record in list(chat.project.audit.records())[before:]
        )
