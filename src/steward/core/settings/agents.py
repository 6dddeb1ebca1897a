from typing import Annotated

from pydantic import Field, PositiveInt

from steward.core.documents import Document

Scope = Annotated[str, Field(pattern=r"^[\x21\x23-\x5b\x5d-\x7e]+$")]  # as OAuth allows


class AgentsSettings(Document):
    """For outside programs that call over HTTP. The identity provider is the console's."""

    audience: Annotated[str, Field(min_length=1)] | None = None  # default: console.url, and /mcp
    claim: str | None = None  # of an access token, with the id in the policy. Default: as in oidc
    scopes: tuple[Scope, ...] = ()  # those that clients are told to ask the provider for
    calls_per_minute: PositiveInt = 120  # for each person
