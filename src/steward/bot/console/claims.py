"""The rule on an identity provider's claims that signing in and agents' tokens share."""

from collections.abc import Mapping
from typing import Any

UNVERIFIED_EMAIL = "The identity provider has not verified your e-mail address."


def is_unverified_email(claims: Mapping[str, Any], id_claim: str) -> bool:
    """Whether the person would be known by an address that the provider marks as unverified."""
    return id_claim == "email" and claims.get("email_verified", True) not in (True, "true")
