"""Who may call over HTTP, how much they get, and what the log says of it."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from fastapi import FastAPI
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet, OctKey, RSAKey
from typer.testing import CliRunner

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.bot.cli import audit as audit_commands
from steward.bot.console import access_tokens
from steward.bot.service import tables
from steward.bot.service.agents import budget
from steward.core.errors import ConfigError
from steward.core.state import open_state
from steward.policy.tables import passes
from tests.support.console import serving
from tests.support.console_pages import Page

ADDRESS = "https://steward.example"
KEY, FORGED = (ECKey.generate_key("P-256", {"kid": "one"}) for _ in range(2))
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
COUNT = "SELECT count(*) FROM renewals"


@pytest.fixture(scope="module")
def issuer():
    app, listener = FastAPI(), socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    provider = SimpleNamespace(url=url, keys=[KEY])
    app.get("/.well-known/openid-configuration")(lambda: {"issuer": url, "jwks_uri": f"{url}/keys"})
    app.get("/keys")(lambda: KeySet(provider.keys).as_dict(private=False))

    def token(key=KEY, alg="ES256", **changed):
        now = time.time()
        claims = {"iss": url, "aud": f"{ADDRESS}/mcp", "iat": now, "exp": now + 600}
        claims |= {"email": "Ann@example.com", "client_id": "an-editor"} | changed
        given = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode({"alg": alg, "kid": key.kid, "typ": "at+jwt"}, given, key)

    provider.token = token
    oidc = f"{{issuer: '{url}', client_id: app, client_secret: pw}}"
    provider.settings = f"console: {{url: '{ADDRESS}', oidc: {oidc}}}\n"
    with serving(app, listener):
        yield provider


def statuses(library, token, **headers):
    """Returns what /mcp and the API say to this token, which must be the same."""
    headers |= {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    client = library.client(headers=headers)
    responses = (
        client.post("/mcp", json=LIST_TOOLS),
        client.post("/api/v1/sql", json={"sql": COUNT}),
    )
    assert responses[0].status_code == responses[1].status_code
    if responses[0].status_code != 200:
        assert [list(response.json()) for response in responses] == [["detail"], ["detail"]]
    return responses[0].status_code


def test_a_client_finds_the_provider_and_calls_with_its_token(serve, issuer):
    library = serve(issuer.settings + "agents: {scopes: [email]}")
    challenge = library.client().post("/mcp", json=LIST_TOOLS).headers["www-authenticate"]
    path = "/.well-known/oauth-protected-resource/mcp"
    assert f'resource_metadata="{ADDRESS}{path}", scope="email"' in challenge
    found = library.client().get(path).json()
    assert (found["resource"], found["authorization_servers"]) == (f"{ADDRESS}/mcp", [issuer.url])
    reply = library.agent(None, issuer.token(aud=["other", f"{ADDRESS}/mcp"]))("sql", sql=COUNT)
    assert reply["evidence"][0]["rows"] == [[40]]
    records = library.project.audit.records(answer_id=reply["id"])
    assert {(r.subject, r.client) for r in records} == {("ann", "oauth:an-editor")}


def test_a_token_that_does_not_check_out_gets_nothing(serve, issuer):
    library = serve(issuer.settings)
    shared_secret = OctKey.import_key(KEY.as_dict(private=False)["x"], {"kid": "one"})
    refused = {
        "another audience": issuer.token(aud="https://other.example/mcp"),
        "an audience that starts alike": issuer.token(aud=f"{ADDRESS}/mcp2"),
        "an ID token": issuer.token(aud="app"),
        "no audience": issuer.token(aud=None),
        "another issuer": issuer.token(iss="https://other.example"),
        "expired": issuer.token(exp=time.time() - 60),
        "never expires": issuer.token(exp=None),
        "not valid yet": issuer.token(nbf=time.time() + 600),
        "no time of issue": issuer.token(iat=None),
        "forged": issuer.token(FORGED),
        "signed with the public key": issuer.token(shared_secret, "HS256"),
        "unsigned": "eyJhbGciOiJub25lIn0." + issuer.token().split(".")[1] + ".",
        "unverified": issuer.token(email_verified=False),
        "nobody's": issuer.token(email=None),
        "opaque": "abc",
    }
    assert {name: statuses(library, token) for name, token in refused.items()} == dict.fromkeys(
        refused, 401
    )
    assert statuses(library, issuer.token(email="stranger@example.com")) == 403
    assert statuses(library, issuer.token(email="nora@example.com")) == 403
    assert library.project.audit.records(kind="query") == []
    assert statuses(library, issuer.token()) == 200
    with pytest.raises(ConfigError, match="ID tokens would pass"):
        serve(issuer.settings + "agents: {audience: app}")


def test_the_providers_keys_are_followed(serve, issuer, monkeypatch):
    library = serve(issuer.settings)
    newer = RSAKey.generate_key(2048, {"kid": "two", "use": "sig", "x5t": "abc"})
    for_encryption = RSAKey.generate_key(2048, {"kid": "three", "use": "enc", "alg": "RSA-OAEP"})
    assert statuses(library, issuer.token()) == 200
    monkeypatch.setattr(issuer, "keys", [for_encryption, newer])
    monkeypatch.setattr(access_tokens, "FETCH_EVERY_SECONDS", 0)
    rotated = issuer.token(newer, "RS256")
    assert (statuses(library, rotated), statuses(library, issuer.token())) == (200, 401)
    elsewhere = serve(issuer.settings.replace(issuer.url, f"{issuer.url}/wrong"))
    assert statuses(elsewhere, rotated) == 502


def test_an_expired_or_revoked_token_gets_nothing(serve, issuer):
    library = serve(issuer.settings)
    revoked, expired, ended, oauth = (*map(library.token, ["ann"] * 3), issuer.token())
    assert [statuses(library, token) for token in (revoked, expired, ended, oauth)] == [200] * 4
    library.passes.end(library.passes.find("token", revoked))
    with library.project.state.begin() as connection:
        its_row = passes.update().filter_by(digest=library.passes.find("token", expired).digest)
        connection.execute(its_row.values(expires_at=datetime.now(UTC)))
    assert [statuses(library, token) for token in (revoked, expired, ended)] == [401, 401, 200]
    library.passes.end_all("ann@example.com", Entry("", "nora"))
    assert [statuses(library, token) for token in (ended, oauth, issuer.token())] == [401, 401, 200]


def test_a_foreign_origin_gets_nothing(serve, issuer):
    on_loopback = serve()
    token = on_loopback.token("ann")
    assert statuses(on_loopback, token, Origin="http://127.0.0.1") == 200
    for origin in ("https://other.example", "http://127.0.0.1:81", "null"):
        assert statuses(on_loopback, token, Origin=origin) == 403
    assert statuses(on_loopback, token, Origin="http://other.example", Host="other.example") == 403
    published = serve(issuer.settings)
    assert statuses(published, token, Origin=ADDRESS) == 200
    assert statuses(published, token, Origin=f"{ADDRESS}.other.example") == 403


def test_the_permission_is_off_until_an_admin_gives_it(serve):
    library = serve()
    with pytest.raises(ConfigError, match="needs a role with `agents: true`"):
        library.token("nora")
    assert "ask a policy admin" not in Page(library.client("nora").get("/tokens")).text
    made = library.client("ann").send_form("/tokens", name="laptop", scope="data:ask", days=1)
    token = next(word for word in Page(made).text.split() if word.startswith("stw_"))
    assert "laptop" not in library.client("east").get("/tokens").text
    assert statuses(library, token) == 200
    library.import_policy("[all, agents]", "[all]")
    assert statuses(library, token) == 403
    with pytest.raises(ConfigError, match="applies only with `agents: true`"):
        library.import_policy("agents: true, agent_rows", "agent_rows")


def test_an_admin_gives_it_in_a_form_and_is_shown_who_gains_it(serve):
    nora = serve().client("nora")
    form = Page(nora.get("/policy/roles/edit", params={"name": "all"}))
    preview = form.submit(nora, "/policy/roles/edit", agents="on", agent_rows_per_day="50")
    assert "tom gains agents 50 rows a day loses agents 10 rows a day" in preview.text


def test_later_pages_follow_the_policy_and_the_pause(serve):
    library = serve()
    ann, pause = library.agent("ann"), library.project.policies.pause
    page = ann("sql", sql="SELECT id, zqrisk FROM loans")["evidence"][0]["next_page"]
    pause.set(True, Entry("", "nora"))
    calls = [("rows", {"page": page}), ("sql", {"sql": COUNT}), ("describe", {})]
    assert all("paused" in ann(tool, **arguments)["text"] for tool, arguments in calls)
    pause.set(False, Entry("", "nora"))
    assert len(ann("rows", page=page)["evidence"][0]["rows"]) == 200
    library.import_policy("[all, agents]", "[east, agents]")
    assert (ann("rows", page=page)["status"], ann("rows", page=page)["evidence"]) == ("refused", [])
    refusals = library.project.audit.records(kind="refusal")
    assert {record.rule for record in refusals} == {"paused", "access_changed"}


def test_access_that_is_lost_during_a_call_withholds_its_reply(serve, monkeypatch):
    library = serve()
    analyst, ann = library.project.analyst, library.agent("ann")
    run = analyst.run

    def run_and_lose_access(question, task):
        answer = run(question, task)
        policy = library.project.policy_file
        policy.write_text(policy.read_text().replace("[all, agents]", "[all]"))
        return answer

    monkeypatch.setattr(analyst, "run", run_and_lose_access)
    reply = ann("sql", sql="SELECT sum(zqrisk) FROM loans")
    assert (reply["status"], reply["evidence"]) == ("refused", [])


def test_the_budget_is_the_persons_across_tokens_and_replicas(serve):
    library, replica = serve(), serve()
    tom, api = library.agent("tom"), replica.api("tom", "data:ask")
    assert tom("sql", sql="SELECT id FROM loans LIMIT 6")["rows_left_today"] == 4
    too_many = api.post("/api/v1/sql", json={"sql": "SELECT 77777 + id FROM loans LIMIT 5"})
    assert (too_many.status_code, "77777" in too_many.text) == (429, False)
    assert 0 < int(too_many.headers["retry-after"]) <= 86_401
    in_one_cell = tom("sql", sql="SELECT string_agg(branch) FROM loans")
    assert (in_one_cell["status"], in_one_cell["evidence"]) == ("refused", [])
    assert tom("sql", sql="SELECT id FROM loans LIMIT 4")["rows_left_today"] == 0
    assert tom("sql", sql=COUNT)["status"] == "refused"
    no_rows = tom("sql", sql="SELECT id FROM loans WHERE medium = 'none'")  # a warning lists values
    assert (no_rows["status"], no_rows["warnings"]) == ("refused", [])
    deliveries = library.project.audit.records(kind="delivery", subject="tom")
    assert [record.row_count for record in deliveries] == [6, 4]
    with library.project.state.begin() as connection:
        yesterday = datetime.now(UTC).date() - timedelta(1)
        connection.execute(tables.agent_rows.update().values(day=yesterday))
    assert tom("sql", sql=COUNT)["rows_left_today"] == 9


def test_calls_at_once_cannot_overspend_on_postgres(postgres_url):
    state = open_state(postgres_url)
    audit = AuditLog(state, b"key")

    def is_delivered(_):
        try:
            return budget.spend(audit, Entry("delivery", "tom", client="a", row_count=3), 10) >= 0
        except budget.OverBudget:
            return False

    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(is_delivered, range(16))) == 3
    assert (len(audit.records(client="a")), audit.records(client="A")) == (3, [])
    state.dispose()


def test_a_persons_calls_are_limited_in_rate_and_size(serve):
    library = serve("agents: {calls_per_minute: 2}")
    ann, api = library.agent("ann"), library.api("ann", "data:ask")
    assert [ann("search", words="fees")["is_error"] for _ in range(3)] == [False, False, True]
    assert api.post("/api/v1/search", json={"words": "fees"}).status_code == 429
    assert not library.agent("east")("search", words="fees")["is_error"]
    assert api.post("/mcp", json={"long": "x" * 1_000_000}).status_code == 413


def test_reviewers_filter_the_log_by_client(serve):
    library = serve()
    first, second = library.token("ann"), library.token("ann")
    ids = [library.agent(None, token)("sql", sql=COUNT)["id"] for token in (first, second)]
    client = f"token:{library.passes.find('token', first).id}"
    arguments = ["audit", "list", "--json", "--client", client, "--project", library.project.root]
    listed = CliRunner().invoke(audit_commands.app, list(map(str, arguments))).stdout.splitlines()
    fed = library.api("nora", "audit:read").get("/api/v1/audit/records", params={"client": client})
    assert [json.loads(line) for line in listed] == fed.json()["records"]
    assert {(each["answer_id"], each["client"]) for each in fed.json()["records"]} == {
        (ids[0], client)
    }
    page = Page(library.client("nora").get("/audit", params={"client": client})).text
    assert f"{len(listed)} records" in page
    assert f"ann (by {client})" in page
