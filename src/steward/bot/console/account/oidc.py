"""Asks the company's identity provider who someone is."""

import hmac
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import (
    BaseApp,
    FrameworkIntegration,
    OAuth2Mixin,
    OpenIDMixin,
)
from authlib.integrations.httpx_client import OAuth2Client
from fastapi import HTTPException
from joserfc.errors import JoseError
from pydantic import BaseModel

from steward.bot.console.claims import UNVERIFIED_EMAIL, is_unverified_email
from steward.core.settings.console import OidcSettings

ATTEMPT_SECONDS = 600


class Attempt(BaseModel):
    """Kept sealed in the browser that began it, so that no other browser can finish it."""

    state: str
    nonce: str
    code_verifier: str
    wanted: str
    began: float


class _Provider(OAuth2Mixin[Any], OpenIDMixin, BaseApp[Any]):
    client_cls = OAuth2Client


def begin(settings: OidcSettings, back_to: str, wanted: str) -> tuple[str, Attempt]:
    with _failures():
        started = _provider(settings).create_authorization_url(back_to)
    return started["url"], Attempt(**started, wanted=wanted, began=time.time())


def finish(
    settings: OidcSettings, back_to: str, attempt: Attempt | None, reply: Mapping[str, str]
) -> str:
    """The id that the provider vouches for."""
    if (
        attempt is None
        or time.time() - attempt.began > ATTEMPT_SECONDS
        or not hmac.compare_digest(attempt.state.encode(), reply.get("state", "").encode())
    ):
        raise HTTPException(403, "This sign-in took too long or began elsewhere. Start again.")
    if "code" not in reply:
        raise HTTPException(403, f"The identity provider said no ({reply.get('error', '')[:60]}).")
    provider = _provider(settings)
    with _failures():
        token = provider.fetch_access_token(
            back_to, code=reply["code"], code_verifier=attempt.code_verifier
        )
        audience: Any = {"aud": {"essential": True, "values": [settings.client_id]}}
        claims: Mapping[str, Any] = provider.parse_id_token(token, attempt.nonce, audience) or {}
    id_ = claims.get(settings.claim)
    if not isinstance(id_, str) or not id_:
        problem = f"The ID token has no `{settings.claim}`. Check console.oidc.claim and scopes."
        raise HTTPException(403, problem)
    if is_unverified_email(claims, settings.claim):
        raise HTTPException(403, UNVERIFIED_EMAIL)
    return id_


@cache  # it keeps the provider's addresses and keys
def _provider(settings: OidcSettings) -> _Provider:
    return _Provider(
        FrameworkIntegration("steward"),
        client_id=settings.client_id,
        client_secret=settings.client_secret.get_secret_value(),
        server_metadata_url=f"{settings.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": settings.scopes, "code_challenge_method": "S256", "timeout": 10},
    )


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, JoseError) as error:
        problem = f"The identity provider's answer was not accepted ({error.error})."
        raise HTTPException(403, problem) from error
    except (httpx2.HTTPError, ValueError) as error:
        problem = "The identity provider does not answer. Try again, or check console.oidc.issuer."
        raise HTTPException(502, problem) from error
