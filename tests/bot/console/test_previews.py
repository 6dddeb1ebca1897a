"""What an admin is shown before a change, and what becomes of changes that wait."""

from playwright.sync_api import expect

from steward.policy.file import parse_policy
from tests.support.console_pages import POLICY, Page

ROLE, HOLDER, YAML, SAVE = (
    "/policy/roles/edit",
    "/policy/people/edit",
    "/policy/yaml",
    "/policy/save",
)
CHANGES = "/policy/requests/changes"


def edit(client, form, entry, kind="users", **changes):
    page = Page(client.get(form, params={"name": entry, "kind": kind}))
    return page.submit(client, form, **changes)


def active(console):
    return parse_policy(console.project.policies.text(), "")


def test_the_api_warns_when_no_admin_is_left(open_console):
    api = open_console().api("ada", "policy:read", "policy:write")
    text = POLICY.replace("[admin]", "[]")

    assert api.post("/api/v1/policy/check", json={"text": POLICY}).json()["warnings"] == []
    checked = api.post("/api/v1/policy/check", json={"text": text})
    put = api.put("/api/v1/policy", json={"text": text, "base_version": 1})

    for response in (checked, put):
        assert response.json()["warnings"][0].startswith("Nobody has the admin duty")


def test_commas_in_an_attribute_make_a_list_unless_it_is_quoted(open_console):
    console = open_console()
    ada = console.client("ada")

    typed = 'regions: North, South\nsite: "Paris, TX"\ncodes: 7, 007, NO\n区域: 华北，华南'
    edit(ada, HOLDER, "sam", attributes=typed).submit(ada, SAVE)
    stored = {
        "regions": ("North", "South"),
        "site": "Paris, TX",
        "codes": (7, "007", "NO"),
        "区域": ("华北", "华南"),
    }
    assert active(console).users["sam"].attributes == stored
    assert 'regions: North, South site: "Paris, TX"' in Page(ada.get("/policy/people")).text

    form = Page(ada.get(HOLDER, params={"name": "sam"}))
    [shown] = form.forms[-1][1]["attributes"]
    form.submit(ada, HOLDER, attributes=f"{shown}\nlevel: 2").submit(ada, SAVE)
    assert active(console).users["sam"].attributes == stored | {"level": 2}


def test_a_channel_id_with_no_platform_is_never_shown_as_cleared(open_console):
    console = open_console()
    ada = console.client("ada")

    refused = edit(ada, HOLDER, "C0123", "channels", roles__0__role="sales")
    assert (refused.status, "Did you mean 'slack:C0123'?" in refused.text) == (400, True)

    text = POLICY + "channels: {C0123: {roles: [sales]}}\n"
    shown = Page(ada.send_form(YAML, text=text, base=1))
    assert "C0123 gains" not in shown.text
    shown.submit(ada, SAVE)
    assert "C0123" not in Page(ada.get("/policy")).text
    assert "C0123 not a channel's id" in Page(ada.get("/policy/people?kind=channels")).text
    edit(ada, HOLDER, "C0123", "channels", delete="on").submit(ada, SAVE)
    assert active(console).channels == {}


def test_every_part_of_a_long_preview_can_be_opened(open_console, browser):
    console = open_console()
    people = "".join(f"  new{n}: {{roles: [sales]}}\n" for n in range(7))
    with console.page(browser, "ada") as page:
        page.goto(YAML)
        page.get_by_role("textbox", name="Policy").fill(POLICY + people)
        page.get_by_role("button", name="Preview the change").click()
        rest = page.locator(".effects").get_by_text("new5, new6")
        assert "new6" not in page.locator(".effects").inner_text()
        page.get_by_text("and 2 more").click()
        expect(rest).to_contain_text("new5, new6", use_inner_text=True)


def test_a_long_preview_leaves_nothing_out(open_console):
    aliases = [f"id{n:02}" for n in range(30)]
    people = "".join(f"  p{n:02}: {{aliases: [only{n:02}]}}\n" for n in range(55))
    text = POLICY + f"  many: {{aliases: [{', '.join(aliases)}]}}\n" + people

    shown = Page(open_console().client("ada").send_form(YAML, text=text, base=1)).text

    assert "and 5 more gains the alias id25" in shown
    assert "and 6 more sets of people" in shown and "p54 gains the alias only54" in shown


def test_a_merge_keeps_the_comments_that_each_admin_typed(open_console):
    console = open_console()
    ada, abe = console.client("ada"), console.client("abe")
    mine = POLICY.replace("  rita:", "  # From audit.\n  rita:") + "  tom: {}  # starts in May\n"
    theirs = POLICY.replace("[steward]}", "[steward, reviewer]}  # covers for Rita")
    abe.send_form(SAVE, text=theirs, base=1)

    Page(ada.send_form(SAVE, text=mine, base=1)).submit(ada, SAVE)

    both = mine.replace("[steward]}", "[steward, reviewer]}  # covers for Rita")
    assert console.project.policy_file.read_text() == both


def outdated_proposal(ada, abe):
    """Ada's change 1 waits, and the policy has moved on. Returns Abe's preview of redoing it."""
    edit(ada, HOLDER, "stan", roles__0__role="sales").submit(ada, SAVE, reason="Stan sells")
    edit(abe, HOLDER, "rita", roles__0__role="sales").submit(abe, SAVE)
    ada.send_form(f"{CHANGES}/2", action="approve")
    return Page(abe.get(f"{CHANGES}/1")).submit(abe, f"{CHANGES}/1", action="redo")


def test_a_change_that_is_proposed_again_keeps_its_author_and_leaves_the_queue(open_console):
    console = open_console("console: {second_approver: true}")
    ada, abe = console.client("ada"), console.client("abe")

    queue = outdated_proposal(ada, abe).submit(abe, SAVE).text
    assert "Change 3 ada Stan sells" in queue and "Change 1" not in queue
    assert ada.send_form(f"{CHANGES}/3", action="approve").status_code == 403
    abe.send_form(f"{CHANGES}/3", action="approve")

    last = console.project.policies.history()[-1]
    assert (last.author, last.source) == ("ada", "console, approved by abe")
    assert "Changes to approve" not in Page(ada.get("/policy/requests")).text


def test_an_admin_cannot_approve_their_own_edit_to_anothers_change(open_console):
    console = open_console("console: {second_approver: true}")
    abe = console.client("abe")
    shown = outdated_proposal(console.client("ada"), abe)
    [text] = shown.forms[-1][1]["text"]

    more = text.replace("abe: {duties", "abe: {roles: [analyst], duties")
    queue = shown.submit(abe, YAML, text=more).submit(abe, SAVE).text

    assert "Change 3 abe" in queue and "Change 1" not in queue
    assert abe.send_form(f"{CHANGES}/3", action="approve").status_code == 403


def test_a_change_that_two_admins_proposed_leaves_the_queue_once_it_is_applied(open_console):
    console = open_console("console: {second_approver: true}")
    ada, abe = console.client("ada"), console.client("abe")
    for client in (ada, abe):
        edit(client, HOLDER, "sam", delete="on").submit(client, SAVE)
    edit(ada, HOLDER, "stan", roles__0__role="sales").submit(ada, SAVE)

    abe.send_form(f"{CHANGES}/1", action="approve")

    queue = Page(ada.get("/policy/requests")).text
    assert ("Change 2" in queue, "Change 3" in queue) == (False, True)


def test_the_role_form_sets_and_keeps_what_a_grant_follows(open_console):
    console = open_console()
    join = "joins: [{many: readings.id, one: orders.id}]"
    (console.project.catalog_folder / "joins.yaml").write_text(join)
    ada = console.client("ada")
    edit(ada, ROLE, "sales", grants__0__rows="region IN :regions").submit(ada, SAVE)
    follows = {"grants__1__follows": "orders", "grants__1__via": "readings.id = orders.id"}

    shown = edit(ada, ROLE, "sales", grants__1__tables="readings", **follows)
    assert "sam gains readings rows that follow orders" in shown.text
    shown.submit(ada, SAVE)
    shown = edit(ada, ROLE, "sales", grants__0__rows="")
    assert "gains rows of orders" in shown.text and "rows of readings from rows that" in shown.text
    shown.submit(ada, SAVE)

    grant = active(console).roles["sales"].grants[1]
    assert (grant.follows, grant.via) == ("orders", ("readings.id = orders.id",))
