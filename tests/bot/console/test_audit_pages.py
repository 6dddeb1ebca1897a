import csv
import json
import re
from dataclasses import replace

import pytest

from steward.agent.documents.rows import rows_sql
from steward.audit.entry import Entry
from steward.audit.tables import records
from steward.bot.service.compliance.evidence import check_pack
from steward.bot.service.compliance.quarter import Quarter
from steward.bot.service.ingest import ingest
from steward.bot.service.plain import laid_out
from steward.core.settings.ingest import Source
from tests.agent.conftest import hotel_root  # noqa: F401
from tests.support.audit import append_at
from tests.support.reviewing import MARKUP, office, text_of

EMAILS = f"SELECT email FROM guests WHERE town <> '{MARKUP}'"


@pytest.fixture(scope="module")
def site(hotel_root, tmp_path_factory):  # noqa: F811
    with office(hotel_root, tmp_path_factory.mktemp("audit")) as console:
        read = Entry("query", "leaver", decision="allow", reads={"guests": ["email"]})
        posted = replace(read, kind="delivery", channel="slack:C9", delivered_to="slack:C9")
        marked = replace(read, subject=MARKUP, question=f"={MARKUP}")
        began = Quarter.current().earlier().start
        append_at(console.project.audit, [(began, read), (began, posted), (began, marked)])
        console.masked = console.ask(EMAILS, asker="desk")
        console.ask(EMAILS, asker="admin")
        console.ask("takings", asker="north")
        yield console


@pytest.fixture(scope="module")
def auditor(site):
    return site.client("auditor")


def test_a_reviewer_finds_who_read_a_column_verifies_the_chain_and_exports(site, browser):
    with site.page(browser, "auditor") as page:
        page.goto("/audit")
        page.get_by_role("link", name="Who saw it").click()
        page.get_by_label("Column").fill("guests.email")
        page.get_by_label("Period").select_option("This quarter")
        page.get_by_role("button", name="Search").click()
        page.get_by_role("link", name="desk").wait_for()
        rows = [row.split("\t")[:4] for row in page.locator("tbody tr").all_inner_texts()]
        assert rows[:2] == [["admin", "1", "1", "0"], ["desk", "1", "0", "1"]]
        assert "leaver" not in page.content()

        page.get_by_role("link", name="desk").click()
        with page.expect_download() as exported:
            page.get_by_role("link", name="Export CSV").click()
        [row] = csv.DictReader(exported.value.path().read_text("utf-8-sig").splitlines())
        assert (row["subject"], json.loads(row["masks"])) == ("desk", {"guests.email": "domain"})

        page.get_by_role("link", name=row["id"], exact=True).click()
        proposed, executed = (page.locator("pre").nth(n).inner_text() for n in (0, 1))
        assert (MARKUP in proposed, "'***@'" in proposed, "'***@'" in executed) == (1, 0, 1)

        page.get_by_role("link", name="Chain").click()
        page.get_by_role("button", name="Verify now").click()
        page.get_by_text("The log was intact").wait_for()
    done = {record.kind for record in site.project.audit.records(subject="auditor")}
    assert done >= {"audit_read", "export", "verification"}


def test_last_quarters_readers_and_channels_are_one_search(auditor):
    page = text_of(auditor.get("/audit/readers?column=EMAIL&period=last_quarter"))
    assert re.findall(r'kind=\w+[^"]*">(.+?)</a>', page) == [MARKUP, "leaver", "slack:C9"]


@pytest.mark.parametrize(
    ("path", "status", "told"),
    [
        ("/audit?period=last_quarter", 200, f"={MARKUP}"),
        ("/audit/export.csv?period=last_quarter", 200, None),
        ("/audit/readers?column=guests.emial", 200, "Did you mean 'email'?"),
        ("/audit?table=gests", 200, "Did you mean 'guests'?"),
        ("/audit?since=yesterday", 400, "is not a date"),
        ("/audit?until=9999-12-31", 400, "is not a date"),
        ("/audit?before=99999999999999999999", 400, "before:"),
        ("/audit/records/999999", 404, "no record"),
        ("/audit/flags", 200, "Began to read unmasked: guests.email"),
        ("/audit/flags?until=0001-01-01", 400, "Choose a day"),
        ("/audit/review?quarter=2999-Q1", 400, "has not begun"),
        ("/audit/review?quarter=2001-Q1", 200, "no policy yet"),
        ("/audit/review/access?table=guests&user=DESK", 200, "email (domain)"),
    ],
)
def test_pages_say_what_they_found_or_what_is_wrong(auditor, path, status, told):
    response = auditor.get(path)
    if told:
        assert told in text_of(response, status)
    else:
        assert f'"\'={MARKUP}"' in response.text


def test_paging_reaches_every_record_once(site, auditor, monkeypatch):
    monkeypatch.setattr("steward.bot.console.audit.search.RECORDS_A_PAGE", 7)
    seen, path = [], "/audit?kind=query"
    while path:
        page = text_of(auditor.get(path))
        seen += map(int, re.findall(r"/audit/records/(\d+)", page))
        path = next(iter(re.findall(r'href="([^"]+)">Older', page)), None)
    assert seen == [r.id for r in site.project.audit.records(kind="query", newest_first=True)]


def test_a_warehouses_error_text_reaches_no_reviewer(site, auditor):
    failed = site.ask("SELECT CAST(email AS INT) FROM guests")
    [outcome] = site.project.audit.records(kind="outcome", answer_id=failed.id)
    assert "@example.com" in outcome.note
    asked = f"answer={failed.id}"
    for response in (
        *map(auditor.get, (f"/audit?{asked}", f"/audit/export.jsonl?{asked}")),
        auditor.get(f"/audit/records/{outcome.id}"),
        site.api("auditor", "audit:read").get(f"/api/v1/audit/records?{asked}"),
    ):
        assert "An operator can read it" in response.text
        assert "@example.com" not in response.text


def test_rows_copied_from_a_document_reach_no_reviewer(site, auditor, tmp_path):
    (paper := tmp_path / "pay.md").write_text("The chef earns 98765.")
    ingest(site.project.root, Source(path=str(paper), access=("admin",)))
    [document] = site.project.policies.access("admin").documents
    sql = rows_sql(document, ["pay"], [["98765"]], "duckdb")
    copied = site.ask(sql, asker="admin")
    assert copied.evidence[0].rows == ((98765,),)
    number, asked = copied.evidence[0].audit_id, f"answer={copied.id}"
    for response in (
        *map(auditor.get, (f"/audit?{asked}", f"/audit/export.jsonl?{asked}")),
        auditor.get(f"/audit/records/{number}"),
        site.api("auditor", "audit:read").get(f"/api/v1/audit/records?{asked}"),
    ):
        assert "rows from a document" in response.text
        assert "98765" not in response.text


def test_an_edited_record_shows_on_its_page_and_in_the_chain(site, auditor):
    number = site.masked.evidence[0].audit_id

    def rename(subject):
        with site.project.state.begin() as connection:
            connection.execute(records.update().filter_by(id=number).values(subject=subject))

    assert "matches its hash" in text_of(auditor.get(f"/audit/records/{number}"))
    rename("someone else")
    try:
        assert "does not match its hash" in text_of(auditor.get(f"/audit/records/{number}"))
        assert f"Record {number} does not match" in text_of(auditor.send_form("/audit/chain"))
    finally:
        rename("desk")


def test_the_feed_skips_and_repeats_nothing_while_records_arrive(site):
    api, fed, cursor = site.api("auditor", "audit:read"), [], 0
    for _ in range(2):
        site.ask("bookings")
        feed = {"has_more": True}
        while feed["has_more"]:
            feed = api.get(f"/api/v1/audit/records?kind=query&limit=9&cursor={cursor}").json()
            fed, cursor = fed + [record["id"] for record in feed["records"]], feed["next_cursor"]
    assert fed == [record.id for record in site.project.audit.records(kind="query")]
    for wrong in ("cursor=999999", "usr=desk", "limit=1001"):
        assert api.get(f"/api/v1/audit/records?{wrong}").status_code == 400
    assert api.get("/api/v1/audit/checkpoint").json()["record"] > cursor


def test_only_an_admin_erases_and_never_their_own(site, auditor):
    keeper, log = site.client("keeper"), site.project.audit
    own = log.append(Entry("answer", "keeper", question="mine"))
    form = {"reason": "Request 7", "confirmed": "yes"}
    assert auditor.send_form("/audit/erase", user="north", **form).status_code == 403
    for target in ({"user": "KEEPER"}, {"user": "slack:U1"}, {"record": own}):
        assert "your own" in text_of(keeper.send_form("/audit/erase", **target, **form), 400)
    assert "Give a reason" in text_of(keeper.send_form("/audit/erase", user="north"), 400)
    assert "cannot be undone" in text_of(keeper.send_form("/audit/erase", user="north", reason="7"))
    assert any(record.question for record in log.records(subject="north"))

    text_of(keeper.send_form("/audit/erase", user="north", **form))
    assert not any(record.question for record in log.records(subject="north"))
    assert "Erased text from the log" in text_of(auditor.get("/audit/flags"))


def test_a_reviewer_signs_what_they_saw_and_the_pack_verifies(site, auditor, tmp_path):
    quarter, page = Quarter.current(), text_of(auditor.get("/audit/review"))
    digest, key = re.findall(r"[0-9a-f]{64}(?=\">\s+<label|</pre>)", page)
    stale = auditor.send_form("/audit/review/sign-off", quarter=quarter, digest="0")
    assert "has changed since" in text_of(stale, 400)
    signed = auditor.send_form(
        "/audit/review/sign-off", quarter=quarter, digest=digest, note=MARKUP
    )
    assert "still matches" in text_of(signed)
    (pack := tmp_path / "pack.zip").write_bytes(
        auditor.send_form("/audit/review/pack", quarter=quarter).content
    )
    assert check_pack(pack, [key])["made_by"] == "auditor"


def test_laying_out_sql_changes_only_the_space_between_words():
    sql = "SELECT 'a FROM  b' FROM (SELECT 1 WHERE \"x WHERE\" = 2) LIMIT 1"
    lines = ["SELECT 'a FROM  b'", "FROM (", "  SELECT 1", '  WHERE "x WHERE" = 2)', "LIMIT 1"]
    assert laid_out(sql, "duckdb").splitlines() == lines
    assert laid_out("SELECT 'open FROM", "duckdb") == "SELECT 'open FROM"
