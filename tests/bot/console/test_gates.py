"""Every route against every duty, every scope and nobody."""

import re

import pytest
from fastapi import APIRouter
from fastapi.routing import iter_route_contexts

from steward.bot.console import policy
from steward.bot.console.site import Section
from tests.support.console_pages import POLICY, THREAD

PEOPLE = {"nobody": None, "member": "sam", "admin": "ada", "reviewer": "rita", "steward": "stan"}
TOKENS = {"policy:read": "ada", "policy:write": "ada", "audit:read": "rita", "data:ask": "sam"}
SIGNED_IN = "member admin reviewer steward"
# Written apart from the routes' own gates. The first pattern that fits says who gets in.
RULES = {
    r"\w+ /signin(/\w+)?|GET /api/v1/openapi.json": " ".join([*PEOPLE, *TOKENS]),
    r"GET /.well-known/oauth-protected-resource(/mcp)?": " ".join([*PEOPLE, *TOKENS]),
    r"\w+ /mcp|POST /api/v1/(ask|run|sql|search|describe|rows|feedback)": "data:ask",
    r"PUT /api/v1/policy": "policy:write",
    r"GET /api/v1/policy(/history)?|POST /api/v1/policy/(check|preview)": "policy:read",
    r"GET /api/v1/audit/.+": "audit:read",
    r"\w+ /(|signout|chat.*|answers/.+|dashboards.*|reports|alerts.*|me(/forget)?)": SIGNED_IN,
    r"\w+ /tokens.*": SIGNED_IN,
    r"GET /policy.*": "admin reviewer",
    r"POST /policy/.+|\w+ /audit/erase": "admin",
    r"\w+ /audit.*": "reviewer",
    r"GET /knowledge(/table|/metric)?": SIGNED_IN,
    r"\w+ /(knowledge/.+|quality.*)": "steward",
}


def routes(console):
    found = list(iter_route_contexts(console.app.routes))
    assert [route.path for route in found if not route.methods] == ["/static"]
    return [(method, route.path) for route in found for method in route.methods or ()]


def is_turned_away(response):
    is_redirected = response.headers.get("location", "").startswith("/signin")
    signed_out = "Max-Age=0" in response.headers.get("set-cookie", "")
    needs_more = response.status_code == 403 and "This needs " in response.text
    return response.status_code == 401 or needs_more or (is_redirected and not signed_out)


def test_each_route_lets_in_exactly_those_it_should(open_console):
    console = open_console()
    console.project.policy_file.write_text(
        POLICY.replace("  sales:\n", "  sales:\n    agents: true\n")
    )
    clients = {name: console.client(person) for name, person in PEOPLE.items()}
    clients |= {scope: console.api(owner, scope) for scope, owner in TOKENS.items()}
    forms = {
        name: re.findall(r'name="(csrf)" value="(\w+)"', client.get("/signin").text)
        for name, client in clients.items()
    }
    wrong = {}
    for method, path in sorted(routes(console), key=lambda route: route[1] == "/signout"):
        fitting = (who for rule, who in RULES.items() if re.fullmatch(rule, f"{method} {path}"))
        expected, admitted = set(next(fitting, "has-no-rule").split()), set()
        for name, client in clients.items():
            form = None if method == "GET" else dict(forms[name])
            url = re.sub(r"\{\w+\}", "1", path)
            response = client.request(method, url, data=form, follow_redirects=False)
            assert response.status_code < 500
            assert "default-src 'none'" in response.headers["content-security-policy"]
            admitted |= set() if is_turned_away(response) else {name}
        if admitted != expected:
            wrong[method, path] = admitted ^ expected
    assert wrong == {}


def test_no_form_is_taken_without_its_sessions_csrf_token(open_console):
    console = open_console()
    console.project.policy_file.write_text(POLICY + "  all: {duties: [admin, reviewer, steward]}")
    client, other = console.client("all"), console.client("all")
    other.send_form("/me/forget")
    posted = [p for m, p in routes(console) if m != "GET" and not re.match("/api/|/mcp|/signin", p)]
    assert len(posted) > 15
    for path in posted:
        for form in ({}, {"csrf": other.csrf}):
            response = client.post(re.sub(r"\{\w+\}", "1", path), data=form)
            assert (response.status_code, "out of date" in response.text) == (403, True), path
    foreign = console.client().post("/signin/link", headers={"Sec-Fetch-Site": "cross-site"})
    assert "from another site" in foreign.text


def test_a_route_without_a_gate_stops_the_console_from_starting(open_console, monkeypatch):
    router = APIRouter()
    router.get("/forgotten")(lambda: "secret")
    monkeypatch.setattr(policy, "SECTION", Section("Policy", [router]))
    with pytest.raises(TypeError, match="/forgotten must take exactly one gate"):
        open_console()


def test_a_change_to_the_policy_reaches_open_sessions_and_tokens(open_console):
    console = open_console()
    ada, token, sam = (
        console.client("ada"),
        console.api("ada", "policy:read"),
        console.client("sam"),
    )
    assert ada.get("/policy").status_code == token.get("/api/v1/policy").status_code == 200
    changed = POLICY.replace("ada: {duties: [admin]}", "ada: {}").replace("  sam:", "  sue:")
    console.project.policy_file.write_text(changed)
    assert token.get("/api/v1/policy").status_code == ada.get("/policy").status_code == 403
    assert sam.get("/me").url.path == "/signin"
    refusals = console.project.audit.records(kind="console_refusal")
    assert [record.reason for record in refusals] == ["GET /api/v1/policy", "GET /policy"]


def test_bad_requests_get_a_quick_and_clear_refusal(open_console):
    sam = open_console("chat: {events_per_minute: 1}").client("sam")
    assert sam.post(THREAD, data={"text": "x" * 8_000_001}).status_code == 413
    assert "NUL" in sam.get("/chat?text=%00").text
    assert "longer than 4000" in sam.send_form(THREAD, text="x" * 4001).text
    assert sam.send_form(THREAD, text="help").status_code == 200
    hurried = sam.send_form(THREAD, text="revenue please")
    assert (hurried.status_code, 'value="revenue please"' in hurried.text) == (429, True)


def test_a_crash_keeps_the_protective_headers(open_console, monkeypatch):
    monkeypatch.setattr("steward.bot.console.everyone.own.describe_access", lambda _: 1 / 0)
    response = open_console().client("sam", raise_server_exceptions=False).get("/me")
    assert (response.status_code, response.headers["cache-control"]) == (500, "no-store")
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_mistyped_address_or_body_is_named_plainly(open_console):
    console = open_console()
    for path in ("/chat/zzz", "/audit/records/" + "9" * 30, "/policy/history/x"):
        response = console.client("rita").get(path)
        assert (response.status_code, "no such page" in response.text) == (404, True)
    broken = console.api("ada", "policy:read").post(
        "/api/v1/policy/check", content="{", headers={"Content-Type": "application/json"}
    )
    assert broken.json()["detail"].startswith("The body is not valid JSON: Expecting")
