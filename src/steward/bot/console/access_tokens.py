"""Checks the OAuth access tokens that the company's identity provider gives to agents."""

import time
from contextlib import suppress
from threading import Lock
from typing import Any, NamedTuple

import httpx2
from fastapi import HTTPException
from joserfc import jwt
from joserfc.errors import ExpiredTokenError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from steward.bot.console.claims import UNVERIFIED_EMAIL, is_unverified_email
from steward.core.settings import Settings

METADATA_PATH = "/.well-known/oauth-protected-resource"
# No HMAC, whose key would be the public one, and no `none`.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
CLIENT_CLAIMS = ("client_id", "azp", "cid", "appid")  # RFC 9068's, then those of large providers
LEEWAY_SECONDS = 30
KEYS_KEPT_SECONDS = 600  # so that a key which the provider withdraws stops working
FETCH_EVERY_SECONDS = 10  # at most, or strangers' tokens could flood the provider


class BadToken(Exception):
    """Its message says what to do, and quotes nothing of the token."""


class AccessToken(NamedTuple):
    person: str  # an id or alias in the policy
    client: str
    issued_at: float


class AccessTokens:
    def __init__(self, settings: Settings) -> None:
        self._oidc, self._url = settings.console.oidc, settings.console.url
        self._settings = settings.agents
        self._keys: KeySet | None = None
        self._issuer = ""  # as the provider spells it
        self._fetched_at = self._tried_at = float("-inf")
        self._fetching = Lock()

    def metadata(self) -> dict[str, Any] | None:
        """Returns what RFC 9728 tells a client of where to get a token; None with no provider."""
        if self._oidc is None:
            return None
        found: dict[str, Any] = {
            "resource": f"{self._url}/mcp",
            "resource_name": "Steward",
            "authorization_servers": [self._oidc.issuer],
            "bearer_methods_supported": ["header"],
        }
        if self._settings.scopes:
            found["scopes_supported"] = self._settings.scopes
        return found

    def challenge(self, *, is_token_bad: bool) -> str:
        """Returns the `WWW-Authenticate` header of a 401."""
        parts = ['error="invalid_token"' if is_token_bad else 'realm="Steward"']
        if self._oidc:
            parts.append(f'resource_metadata="{self._url}{METADATA_PATH}/mcp"')
        if self._oidc and self._settings.scopes:
            parts.append(f'scope="{" ".join(self._settings.scopes)}"')
        return f"Bearer {', '.join(parts)}"

    def verified(self, token: str) -> AccessToken:
        """Raises `BadToken` unless the provider issued it for Steward and it is still valid."""
        if self._oidc is None:
            raise BadToken("This is no token of Steward's. Make one under Tokens in the console.")
        audience = self._settings.audience or f"{self._url}/mcp"
        try:
            claims = self._signed_claims(token)
            jwt.JWTClaimsRegistry(
                leeway=LEEWAY_SECONDS,
                iss={"essential": True, "value": self._issuer},
                aud={"essential": True, "value": audience},
                exp={"essential": True},
                iat={"essential": True},
            ).validate(claims)
        except ExpiredTokenError:
            raise BadToken("This token has expired. Sign in again.") from None
        except (JoseError, ValueError, TypeError):
            wanted = f"from {self._oidc.issuer} for the audience {audience}"
            raise BadToken(f"This is no signed access token {wanted}.") from None
        claim = self._settings.claim or self._oidc.claim
        person = claims.get(claim)
        if not (isinstance(person, str) and person and person.isprintable()):
            raise BadToken(f"The token has no `{claim}`. Check agents.claim and agents.scopes.")
        if is_unverified_email(claims, claim):
            raise BadToken(UNVERIFIED_EMAIL)
        client = next((str(claims[name]) for name in CLIENT_CLAIMS if claims.get(name)), "")
        return AccessToken(person, client, claims["iat"])

    def _signed_claims(self, token: str) -> dict[str, Any]:
        # Providers add header fields of their own.
        registry = JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        try:
            return jwt.decode(token, self._key_set(KEYS_KEPT_SECONDS), registry=registry).claims
        except InvalidKeyIdError:  # the provider may have begun to use a new key
            return jwt.decode(token, self._key_set(FETCH_EVERY_SECONDS), registry=registry).claims

    def _key_set(self, oldest_seconds: float) -> KeySet:
        """Returns the provider's keys, fetched anew if they are older than that."""
        now = time.monotonic()
        if now - self._fetched_at > oldest_seconds:
            with self._fetching:
                if now - self._tried_at > FETCH_EVERY_SECONDS:
                    self._fetch()
        if self._keys is None or now - self._fetched_at > KEYS_KEPT_SECONDS:
            problem = (
                "The identity provider does not answer. Try again, or check console.oidc.issuer."
            )
            raise HTTPException(502, problem)
        return self._keys

    def _fetch(self) -> None:
        assert self._oidc
        issuer = self._oidc.issuer.rstrip("/")
        with suppress(httpx2.HTTPError, JoseError, ValueError, KeyError, TypeError):
            described = _json_at(f"{issuer}/.well-known/openid-configuration")
            if described["issuer"] in (issuer, f"{issuer}/"):
                self._keys = KeySet.import_key_set(_json_at(described["jwks_uri"]))
                self._issuer, self._fetched_at = described["issuer"], time.monotonic()
        self._tried_at = time.monotonic()


def _json_at(url: str) -> Any:
    return httpx2.get(url, timeout=10).raise_for_status().json()
