import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from steward.bot.console.policy import effects
from steward.bot.service.project import Project
from steward.policy.definitions import Person
from steward.policy.directory.sync import sync_people
from steward.policy.file import parse_policy
from tests.support.console import Console
from tests.support.console_pages import CATALOG, POLICY, TABLES, THREAD, Page, ask
from tests.support.projects import make_project

ROLE, HOLDER, SAVE, API = (
    "/policy/roles/edit",
    "/policy/people/edit",
    "/policy/save",
    "/api/v1/policy",
)
NARROWED = POLICY.replace("for now\n", "for now\n        rows: region IN :regions\n")


def preview(client, form, entry, kind="users", **changes):
    return Page(client.get(form, params={"name": entry, "kind": kind})).submit(
        client, form, **changes
    )


def active(console):
    return parse_policy(console.project.policies.text(), "")


def test_a_form_changes_only_its_lines_and_the_file_follows(open_console):
    console = open_console()
    ada, project = console.client("ada"), console.project
    shown = preview(ada, ROLE, "sales", grants__0__rows="region IN :regions")
    assert "sam loses rows of orders from all rows to rows where region IN :regions" in shown.text
    assert project.policies.text() == POLICY
    assert "Version 2 is active" in shown.submit(ada, SAVE, reason="Least access").text
    assert project.policies.text() == project.policy_file.read_text() == NARROWED
    entry = project.audit.records(kind="policy_change")[-1]
    assert (entry.subject, entry.note, entry.policy_version) == ("ada", "Least access", 2)
    assert "sam loses rows of orders" in Page(ada.get("/policy/history/2")).text

    back = Page(ada.get("/policy/history/1")).submit(ada, "/policy/history/1")
    assert "sam gains rows of orders" in back.text
    assert "Back to version 1" in back.submit(ada, SAVE).text
    assert (project.refresh(), project.policies.head().version) == ([], 3)
    assert project.policy_file.read_text() == POLICY


def test_a_form_sent_back_untouched_changes_nothing(open_console):
    console = open_console()
    console.project.policy_file.write_text("""
roles:
  empty:
  every_key:
    description: It has "quotes"
    inherits: empty
    metrics_only: true
    min_group_size: 9
    deny: [{tables: notes, columns: [body]}, {tables: [readings]}]
    grants:
      - {tables: [orders, 'odd,*'], pii: masked, expires: 2031-01-01, columns: {email: hash}}
      - tables: orders
        pii: clear
        rows: |
          region = 'North'
            OR id = 1
users:
  ada: {duties: admin}
  1042:
    roles: [empty, {role: every_key, expires: 2031-01-01T10:00:00+08:00}]
    attributes: {codes: [NO, 007], since: 2020-01-01, senior: true}
    aliases: ['Doe, "J"']
    duties: [steward, reviewer]
""")
    ada = console.client("ada")
    for form, name in ((ROLE, "empty"), (ROLE, "every_key"), (HOLDER, "1042"), (HOLDER, "ada")):
        shown = preview(ada, form, name)
        assert (shown.status, "Changed lines" in shown.text) == (200, False), name
    changes = {"aliases": '"Doe, ""J""", jd', "roles__0__remove": "on"}
    preview(ada, HOLDER, "1042", **changes).submit(ada, SAVE)
    user = active(console).users["1042"]
    assert (user.aliases, user.attributes["codes"]) == (('Doe, "J"', "jd"), ("NO", "007"))
    assert [(held.role, held.expires.hour) for held in user.roles] == [("every_key", 2)]


def test_entries_are_added_and_removed_and_a_slip_loses_no_typing(open_console):
    console = open_console()
    ada = console.client("ada")
    slip = preview(ada, ROLE, "", name="new", grants__0__tables="ordrs", description="Kept")
    assert "roles.new, grant 1 tables: unknown table 'ordrs'. Did you mean 'orders'?" in slip.text
    slip.submit(ada, ROLE, grants__0__tables="orders").submit(ada, SAVE)
    preview(ada, HOLDER, "slack:C1", "channels", roles__0__role="new").submit(ada, SAVE)
    assert "without a YAML alias" in preview(ada, HOLDER, "sam", attributes="a: &a [*a]").text
    assert "in the policy already" in preview(ada, HOLDER, "", name="sam").text
    assert "unknown role 'sales'" in preview(ada, ROLE, "sales", delete="on").text
    preview(ada, HOLDER, "sam", delete="on").submit(ada, SAVE)
    policy = active(console)
    assert (policy.roles["new"].description, "sam" in policy.users) == ("Kept", False)
    assert console.project.policies.channel_access("slack:C1").sees_table("orders")
    broken = Page(ada.get("/policy/yaml")).submit(ada, "/policy/yaml", text="roles: [\nmy work")
    assert (broken.status, "not valid YAML" in broken.text) == (400, True)
    assert broken.forms[-1][1]["text"] == ["roles: [\r\nmy work"]


def test_a_preview_names_new_duties_aliases_and_what_the_editor_gives_themselves(open_console):
    ada = open_console().client("ada")
    changes = {"roles__0__role": "sales", "aliases": "x", "duties": "reviewer"}
    shown = preview(ada, HOLDER, "ada", **changes).text
    expected = "ada includes you gains the alias x gains the reviewer duty gains orders all rows"
    assert f"{expected} loses the admin duty" in shown
    locked_out = ada.send_form("/policy/yaml", base=1, text=POLICY.replace("[admin]", "[]"))
    assert "Nobody has the admin duty" in locked_out.text


def test_a_preview_groups_people_only_if_their_own_values_agree(open_console):
    ada = open_console().client("ada")
    text = POLICY + "  sue: {roles: [sales], attributes: {regions: [North]}}\n"
    text += "  sid: {roles: [sales], attributes: {regions: [South]}}\n"
    ada.send_form(SAVE, text=text, base=1)
    shown = preview(ada, ROLE, "sales", grants__0__rows="region IN :regions").text
    assert re.search("sam, sue loses [^)]+North.+ sid loses [^)]+South", shown)
    shown = preview(ada, ROLE, "sales", grants__0__rows="email = :user").text
    assert re.findall(r"(\w+) loses rows [^)]+:user is (\w+)", shown) == [
        (name, name) for name in ("sam", "sue", "sid")
    ]


def test_a_preview_that_runs_out_of_time_says_so(open_console, monkeypatch):
    monkeypatch.setattr(effects, "MAX_PREVIEW_SECONDS", 0)
    shown = preview(open_console().client("ada"), ROLE, "sales", grants__0__tables="*").text
    assert "This list is incomplete: there was too much to work out for sam" in shown
    assert "Nobody's access changes" not in shown


def test_two_admins_do_not_overwrite_each_other(open_console):
    console = open_console()
    ada, abe = console.client("ada"), console.client("abe")
    apart = preview(ada, HOLDER, "stan", roles__0__role="sales")
    clashing = preview(ada, ROLE, "sales", download="on")
    preview(abe, ROLE, "sales", grants__0__rows="region IN :regions").submit(abe, SAVE)

    again = clashing.submit(ada, SAVE)
    assert (again.status, "you both changed roles.sales" in again.text) == (409, True)
    again = apart.submit(ada, SAVE)
    assert "abe changed other parts" in again.text
    assert console.project.policies.text() == NARROWED
    again.submit(ada, SAVE)
    both = NARROWED.replace("[steward]}", "[steward], roles: [sales]}")
    assert console.project.policies.text() == both


def test_an_edit_on_disk_counts_as_another_admins(open_console):
    console = open_console()
    ada, file = console.client("ada"), console.project.policy_file
    shown = preview(ada, HOLDER, "stan", roles__0__role="sales")
    file.write_text(NARROWED)
    shown = shown.submit(ada, SAVE)
    assert "system:file changed other parts" in shown.text
    file.write_text("half: [written")
    assert "policy.yaml.bak" in shown.submit(ada, SAVE).text
    assert file.with_name("policy.yaml.bak").read_text() == "half: [written"
    assert active(console).roles["sales"].grants[0].rows


def test_a_second_admin_has_to_approve(open_console):
    console = open_console("console: {second_approver: true}")
    ada, abe, store = console.client("ada"), console.client("abe"), console.project.policies
    preview(ada, ROLE, "sales", grants__0__rows="region IN :regions").submit(ada, SAVE)
    sent = {"text": POLICY + "  tom: {}\n", "base_version": 1}
    put = console.api("ada", "policy:write").put(API, json=sent)
    assert (put.status_code, put.json()["proposal"], store.text()) == (202, 2, POLICY)

    first, second = "/policy/requests/changes/1", "/policy/requests/changes/2"
    assert ada.send_form(first, action="approve").status_code == 403
    shown = Page(abe.get(first))
    assert "sam loses rows of orders" in shown.text
    assert "console, approved by abe" in shown.submit(abe, first, action="approve").text
    assert (store.text(), store.history()[-1].author) == (NARROWED, "ada")
    assert abe.send_form(first, action="approve").status_code == 404
    assert abe.send_form(second, action="approve").status_code == 409
    Page(ada.get(second)).submit(ada, second, action="redo").submit(ada, SAVE)
    assert abe.send_form(second, action="reject").status_code == 404
    abe.send_form("/policy/requests/changes/3", action="approve")
    assert store.text() == NARROWED + "  tom: {}\n"
    records = console.project.audit.records(kind="policy_proposal")
    assert [r.outcome for r in records if r.subject == "abe"] == ["approved", "approved"]


def test_the_matrix_and_its_reasons_cover_the_directory_too(open_console):
    console = open_console()
    group = "groups: {Sales: {roles: [sales], duties: [reviewer]}}"
    console.project.policy_file.write_text(NARROWED + group)
    people = [Person(id=f"p{n:02}", groups=("sales",)) for n in range(30)]
    sync_people(console.project.policies, people, "test", "test")
    client = console.client("p00")

    def text(path):
        return Page(client.get(path)).text

    assert "ada no role None None None" in text("/policy")
    assert "p00 sales None No rows None" in text("/policy")
    assert "sam sales None Some rows 1 masked None" in text("/policy?page=2")
    assert "sam sales Domain some rows" in text("/policy?table=orders&what=mail&who=sam")
    why = text("/policy/why?who=sam&table=orders&column=email")
    assert "orders.email is domain by role sales, grant 1" in why
    assert "no role grants notes" in text("/policy/why?who=sam&table=notes")
    assert "p29 sales through sales reviewer" in text("/policy/people?q=p29")
    assert "Preview the change" not in text(f"{ROLE}?name=sales")


def test_tags_are_confirmed_added_and_cleared(open_console):
    console = open_console()
    ada = console.client("ada")
    found = Page(ada.get("/policy/pii"))
    assert "To confirm 1 Confirmed 0" in found.text
    assert (
        "To confirm 0 Confirmed 1"
        in Page(ada.send_form("/policy/pii/confirm", column="orders.email", pii="email")).text
    )
    ada.send_form("/policy/pii/confirm", column="orders.region", pii="name")
    assert not console.project.policies.access("sam").sees_clear("orders", "region")
    shown = found.submit(ada, "/policy/pii/clear")
    assert "ana@example.com, sam gains orders.email from domain to clear" in shown.text
    shown.submit(ada, SAVE)
    assert console.project.policies.access("sam").sees_clear("orders", "email")
    Page(ada.get("/policy/pii?show=cleared")).submit(ada, "/policy/pii/clear").submit(ada, SAVE)
    assert not console.project.policies.access("sam").sees_clear("orders", "email")


def test_a_request_from_chat_reaches_the_admin(open_console):
    console = open_console()
    sam, ada = console.client("sam"), console.client("ada")
    page, _ = ask(sam, "average level of readings")
    assert "request 1" in page.submit(sam, f"{THREAD}/request", kind="access").text
    waiting = Page(ada.get("/policy/requests"))
    assert "sam Request 1 average level of readings" in waiting.text
    assert "No open requests" in waiting.submit(ada, "/policy/requests/close").text


def test_with_git_only_the_api_changes_the_policy(open_console):
    console = open_console("console: {managed: git}")
    ada, api = console.client("ada"), console.api("ada", "policy:read", "policy:write")
    assert ada.send_form(SAVE, text=NARROWED, base=1).status_code == 403
    assert api.get(API).json() == {"version": 1, "text": POLICY}
    assert api.post(f"{API}/check", json={"text": NARROWED}).json()["valid"]
    for bad in ("users: {x: {roles: [sale]}}", "channels: {c: {duties: admin}}", "\0"):
        assert api.post(f"{API}/check", json={"text": bad}).status_code == 400
    assert api.put(API, json={"text": NARROWED}).json() == {
        "detail": "base_version: Field required."
    }
    [change] = api.post(f"{API}/preview", json={"text": NARROWED}).json()["changes"]
    assert list(change.values())[:3] == ["sam", "loses", "rows of orders"]

    from_windows = "\ufeff" + NARROWED.replace("\n", "\r\n")
    assert api.put(API, json={"text": from_windows, "base_version": 1}).json()["version"] == 2
    assert api.put(API, json={"text": POLICY, "base_version": 1}).status_code == 409
    assert api.get(API).json() == {"version": 2, "text": NARROWED}
    assert api.get(API, params={"version": 1}).json()["text"] == POLICY
    assert [v["author"] for v in api.get(f"{API}/history").json()] == ["system:file", "ada"]
    described = api.get("/api/v1/openapi.json").json()["paths"]
    assert all(path.startswith("/api/v1/") for path in described)
    assert described[API]["put"]["security"] == [{"HTTPBearer": []}]


@pytest.mark.parametrize("state", ["sqlite", "postgres"])
def test_of_simultaneous_saves_by_two_servers_one_wins(open_console, state, request):
    consoles = [open_console(), open_console()] if state == "sqlite" else on_postgres(request)
    clients = [console.api("ada", "policy:write") for console in consoles * 2]

    def put(number):
        sent = {"text": f"{POLICY}  new{number}: {{}}\n", "base_version": 1}
        return clients[number].put(API, json=sent).status_code

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(put, range(4)))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert f"new{statuses.index(200)}" in active(consoles[1]).users
    # A session and its chat, begun on one server, go on at the other.
    sam = consoles[0].client("sam")
    ask(sam, "revenue")
    shown = Page(consoles[1].client(cookies=sam.cookies).get(THREAD)).text
    assert ("838" in shown, "Your chats revenue" in shown) == (True, True)


def on_postgres(request):
    url, folder = map(request.getfixturevalue, ("postgres_url", "tmp_path"))
    settings = f"{{database_url: '{url}', mask_key: {'m' * 32}, audit_key: {'a' * 32}}}"
    projects = [make_project(folder, TABLES, CATALOG, POLICY, settings), Project(folder)]
    for project in projects:
        request.addfinalizer(project.__exit__)
    return list(map(Console, projects))
