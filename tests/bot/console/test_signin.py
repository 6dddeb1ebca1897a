import base64
import hashlib
import re
import socket
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet
from typer.testing import CliRunner

from steward.bot.cli import console as commands
from steward.core.errors import ConfigError
from steward.policy.tables import passes
from tests.support.console import Client, serving
from tests.support.console_pages import POLICY, Page

KEY, OTHER_KEY = (ECKey.generate_key("P-256", {"kid": "one"}) for _ in range(2))


@pytest.fixture(scope="module")
def issuer():
    """A provider on loopback. A test says what its next ID token holds."""
    app, listener = FastAPI(), socket.create_server(("127.0.0.1", 0))
    state = SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}")

    @app.get("/.well-known/openid-configuration")
    def describe():
        places = ("authorization_endpoint", "token_endpoint", "jwks_uri")
        own = {"issuer": state.url, "id_token_signing_alg_values_supported": ["ES256"]}
        return own | {name: f"{state.url}/{name}" for name in places}

    app.get("/jwks_uri")(lambda: KeySet([KEY]).as_dict(private=False))

    @app.post("/token_endpoint")
    async def exchange(request: Request):
        proof = hashlib.sha256((await request.form())["code_verifier"].encode()).digest()
        is_client = request.headers["authorization"].endswith(base64.b64encode(b"app:pw").decode())
        if not is_client or state.challenge != base64.urlsafe_b64encode(proof).decode().rstrip("="):
            return JSONResponse({"error": "invalid_grant"}, 400)
        signed = jwt.encode({"alg": "ES256", "kid": "one"}, state.claims, state.key)
        return {"access_token": "a", "token_type": "Bearer", "id_token": signed}

    with serving(app, listener):
        yield state


def oidc_settings(url):
    oidc = f"{{issuer: '{url}', client_id: app, client_secret: pw}}"
    return f"console: {{url: 'https://steward.example', oidc: {oidc}}}"


def sign_in(console, issuer, wanted="", key=KEY, state=None, **claims):
    client = Client(console.app, "https://steward.example", follow_redirects=False)
    sent_to = client.get("/signin/oidc", params={"next": wanted}).headers["location"]
    asked, now = dict(parse_qsl(urlsplit(sent_to).query)), int(time.time())
    assert asked["redirect_uri"] == "https://steward.example/signin/callback"
    issuer.challenge, issuer.key = asked["code_challenge"], key
    issuer.claims = {"iss": issuer.url, "sub": "1", "aud": "app", "iat": now, "exp": now + 60}
    issuer.claims |= {"nonce": asked["nonce"], "email": "Abe@Example.com"} | claims
    reply = {"code": "c", "state": state or asked["state"]}
    return client, client.get("/signin/callback", params=reply)


def test_oidc_signs_in_the_person_whom_the_policy_knows_by_that_address(open_console, issuer):
    console = open_console(oidc_settings(issuer.url))
    client, response = sign_in(console, issuer, "/policy?who=sam")
    assert response.headers["location"] == "/policy?who=sam"
    cookie = response.headers.get_list("set-cookie")[0]
    assert re.fullmatch("__Host-steward_session=.+; HttpOnly; Path=/; SameSite=lax; Secure", cookie)
    assert client.get("/policy").status_code == 200
    [record] = console.project.audit.records(kind="sign_in")
    assert (record.subject, record.details["label"]) == ("abe", "oidc")
    for elsewhere in ("//other.example", "/\\other.example", "https://other.example"):
        assert sign_in(console, issuer, elsewhere)[1].headers["location"] == "/"
    console.project.policy_file.write_text(POLICY.replace("abe@example.com", "abe@new.example"))
    assert client.get("/me").status_code == 303


def test_oidc_refuses_whatever_does_not_check_out(open_console, issuer):
    console = open_console(oidc_settings(issuer.url))
    faults = [
        ({"key": OTHER_KEY}, "not accepted"),
        ({"iss": "https://other.example"}, "not accepted"),
        ({"aud": "another app", "azp": "app"}, "not accepted"),
        ({"nonce": "stale"}, "not accepted"),
        ({"exp": 1}, "not accepted"),
        ({"state": "another"}, "began elsewhere"),
        ({"email_verified": False}, "has not verified"),
        ({"email": None}, "has no `email`"),
        ({"email": "new@example.com"}, "new@example.com has no access"),
    ]
    for fault, told in faults:
        client, response = sign_in(console, issuer, **fault)
        assert (response.status_code, told in Page(response).text) == (403, True), fault
        assert client.get("/me").status_code == 303
    [record] = console.project.audit.records(kind="sign_in")
    assert (record.subject, record.decision) == ("new@example.com", "deny")


def test_a_wrong_issuer_and_plain_http_are_named(open_console, issuer):
    response = open_console(oidc_settings(f"{issuer.url}/wrong")).client().get("/signin/oidc")
    assert (response.status_code, "console.oidc.issuer" in response.text) == (502, True)
    with pytest.raises(ConfigError, match=r"console\.url: use an https"):
        open_console("console: {url: 'http://steward.example'}")


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr("steward.core.logs.configure_logs", lambda: None)

    def command(console, words):
        arguments = ["console", *words.split(), "--project", str(console.project.root)]
        return CliRunner().invoke(commands.app, arguments, catch_exceptions=False).stdout.strip()

    return command


def test_a_link_works_once_and_lends_a_duty_to_that_session_only(open_console, run):
    console = open_console()
    link = run(console, "link --as sam --duty admin")
    first, second = console.client(), console.client()
    offers = [Page(client.get(link)) for client in (first, second)]  # a preview uses nothing up
    assert "Chat" in offers[0].submit(first, "/signin/link").text
    assert "expired or was used" in offers[1].submit(second, "/signin/link").text
    assert first.get("/policy").status_code == 200
    assert console.client("sam").get("/policy").status_code == 403
    assert console.project.audit.records(kind="sign_in")[0].operator
    with pytest.raises(ConfigError, match="nobody is not in the policy"):
        run(console, "link --as nobody")


@pytest.mark.parametrize("ending", ["used_at", "expires_at", "sign out"])
def test_a_session_ends(open_console, ending):
    console = open_console()
    client = console.client("sam")
    secret = client.cookies["steward_session"]
    assert client.get("/alerts").url.path == "/alerts"
    if ending == "sign out":
        client.send_form("/signout")
    else:
        with console.project.state.begin() as connection:
            assert secret not in str(connection.execute(passes.select()).all())
            connection.execute(passes.update(), {ending: datetime.now(UTC) - timedelta(hours=2)})
    kept = console.client(cookies={"steward_session": secret})
    assert str(kept.get("/alerts").url).endswith("/signin?next=%2Falerts")


def test_tokens_are_made_within_ones_duties_and_revoked(open_console, run):
    console = open_console()

    def status(secret):
        sent = {"Authorization": f"Bearer {secret}"}
        return console.client().get("/api/v1/policy", headers=sent).status_code

    rita, own = console.client("rita"), run(console, "token create ci --as ada --scope policy:read")
    form = Page(rita.get("/tokens"))
    assert (
        "needs the duty admin" in form.submit(rita, "/tokens", name="x", scope="policy:write").text
    )
    made = form.submit(rita, "/tokens", name="mine", scope="policy:read")
    secret, ids = re.search(r"stw_\S+", made.text)[0], run(console, "token list").split("\n")
    assert (status(own), status(secret), status(rita.cookies["steward_session"])) == (200, 200, 401)
    with console.project.state.connect() as connection:
        stored = repr(connection.execute(passes.select()).all())
    assert "mine" in stored and secret not in stored
    assert rita.send_form("/tokens/revoke", id=ids[0].split()[0]).status_code == 404
    made.submit(rita, "/tokens/revoke")
    run(console, f"token revoke {ids[0].split()[0]}")
    assert (status(own), status(secret)) == (401, 401)


def test_only_the_demo_lets_this_machine_choose_a_person(open_console):
    console = open_console()

    def chooses(person, host="127.0.0.1", address="127.0.0.1"):
        client = Client(console.app, f"http://{host}", client=(address, 1), follow_redirects=False)
        return "set-cookie" in client.post("/signin/demo", data={"person": person}).headers

    assert not chooses("sam")
    console.app.state.site.demo_people = ["sam"]
    assert chooses("sam")
    assert not chooses("ada")
    assert not chooses("sam", host="steward.example")
    assert not chooses("sam", address="192.0.2.1")
