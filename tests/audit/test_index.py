"""The search index gives what the plain SQL filters give, and `verify` guards it."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from pyroaring import BitMap64

from steward.audit.entry import Entry
from steward.audit.finder import newest, searching
from steward.audit.flags import flags
from steward.audit.index import IndexDamaged, catch_up
from steward.audit.retention import prune
from steward.audit.search import Filter
from steward.audit.tables import terms
from steward.audit.verify import verify
from tests.support.audit import append_at

READER = Entry("audit_read", "reader")
START = datetime(2020, 3, 1, tzinfo=UTC)
READS = [{"hr.Staff": ["id", "pay"]}, {"staff": ["id"], "teams": ["id", "name"]}, {}]
CHOICES = {
    "subject": ["ana", "Bo", "cy", "di", "nobody"],
    "channel": ["", "slack:C1", "slack:C2"],
    "decision": ["allow", "deny"],
    "kind": ["query", "answer"],
    "answer_id": ["a", "b"],
}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    for module in ("index", "index_check"):
        monkeypatch.setattr(f"steward.audit.{module}.BLOCK", 32)
    monkeypatch.setattr("steward.audit.index.BATCH", 50)


@pytest.fixture
def mixed(log):
    """The clock steps back by more than a day now and then."""
    chance = random.Random(1)
    for half in range(2):
        entries = [
            (
                START + timedelta(hours=n - 30 * (chance.random() < 0.1)),
                Entry(
                    **{name: chance.choice(values[:4]) for name, values in CHOICES.items()},
                    reads=chance.choice(READS),
                ),
            )
            for n in range(half * 70, half * 70 + 70)
        ]
        append_at(log, entries)
        catch_up(log.state)
    return log


def test_any_mix_of_filters_finds_what_sql_finds(mixed):
    chance = random.Random(2)
    options = CHOICES | {
        "alias": ["BO"],
        "table": ["staff", "HR.staff", "teams", "hr.teams"],
        "column": ["id", "pay", "staff.id", "hr.staff.pay", "teams.pay"],
        "since": [START + timedelta(hours=hours) for hours in (24, 30)],
        "before": [START + timedelta(hours=hours) for hours in (96, 100)],
        "first_id": [33],
    }
    sizes = set()
    with searching(mixed, READER) as finder:
        for _ in range(150):
            names = chance.sample(sorted(options), chance.randint(0, 4))
            wanted = Filter(**{name: chance.choice(options[name]) for name in names}, last_id=140)
            expected = [record.id for record in mixed.stream(wanted)]
            found = finder.matches(wanted)
            assert list(found) == expected, wanted
            assert newest(found, 5, before=90) == [n for n in expected if n < 90][::-1][:5]
            sizes.add(len(expected))
    assert len(sizes) > 30


def test_a_tally_in_pages_has_each_person_once_with_all_their_records(mixed):
    read = mixed.records(column="pay")
    expected = {r.subject: [o.id for o in read if o.subject == r.subject] for r in reversed(read)}
    tallied, before = [], None
    with searching(mixed, READER) as finder:
        found = finder.matches(Filter(column="pay"))
        while page := finder.tally(found, "subject", 3, before):
            tallied += [(each.name, list(each.ids)) for each in page]
            before = page[-1].ids.max()
    assert tallied == list(expected.items())


@pytest.mark.parametrize(
    "change",
    [
        terms.delete().filter_by(value="bo", block=1),
        terms.delete().filter_by(block=2),
        terms.update().filter_by(value="deny", block=0).values(ids=BitMap64([3]).serialize()),
        terms.update().filter_by(field="all", block=4).values(ids=BitMap64([150]).serialize()),
        terms.update().filter_by(value="deny").values(ids=b"junk"),
    ],
)
def test_verify_finds_an_altered_index_and_emptying_it_mends_it(mixed, change):
    assert verify(mixed).intact
    with mixed.state.begin() as connection:
        connection.execute(change)
    assert "search index is wrong" in verify(mixed).problems[0].message
    with mixed.state.begin() as connection:
        connection.execute(terms.delete())
    catch_up(mixed.state)
    assert verify(mixed).intact


def test_a_search_of_a_damaged_index_says_how_to_mend_it(mixed):
    with mixed.state.begin() as connection:
        connection.execute(terms.update().values(ids=b"junk"))
    with pytest.raises(IndexDamaged, match="Empty the table"), searching(mixed, READER):
        pass


def test_retention_takes_its_records_out_of_the_index(mixed):
    assert prune(mixed, START + timedelta(hours=45), Entry("", "operator")) > 32
    with searching(mixed, READER) as finder:
        found = finder.matches(Filter(subject="bo"))
    assert list(found) == [record.id for record in mixed.records(subject="bo")]
    assert verify(mixed).intact


def test_flags_name_the_unusual_and_leave_the_usual(log):
    def day(number, who, count=1, kind="query", **facts):
        return [(START + timedelta(number), Entry(kind, who, **facts))] * count

    mail = {"reads": {"staff": ["mail"]}}
    usual = [
        *day(0, "busy", 40) + day(0, "clerk", **mail) + day(0, "surge", 20),
        *day(10, "busy", 110) + day(10, "clerk", **mail),
        *day(10, "masked", **mail, masks={"staff.mail": "domain"}),
        *day(10, "clumsy", 6, "refusal", decision="deny"),
        *day(10, "clumsy", 6, "answer", decision="deny"),
        *day(10, "system:ingest", **mail, operator="root"),
    ]
    unusual = [
        *day(11, "surge", 100) + day(11, "prober", 10, "refusal", decision="deny"),
        *day(12, "masked", **mail) + day(12, "taker", 10, "export", row_count=10_000),
        *day(13, "boss", operator="root") + day(13, "admin", 1, "erasure"),
    ]
    append_at(log, usual + unusual)
    with searching(log, READER) as finder:
        found = flags(finder, date(2020, 3, 9), date(2020, 3, 15), ["staff.mail"])
    assert [(flag.day[-2:], flag.rule, flag.subject) for flag in found] == [
        ("14", "acted_as", "boss"),
        ("14", "erasure", "admin"),
        ("13", "exports", "taker"),
        ("13", "large_export", "taker"),
        ("13", "personal_data", "masked"),
        ("12", "refusals", "prober"),
        ("12", "volume", "surge"),
    ]
