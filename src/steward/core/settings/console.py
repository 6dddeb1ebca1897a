from ipaddress import ip_address
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, PositiveFloat, SecretStr, model_validator

from steward.core.documents import Document


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _private(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname)):
        raise ValueError("use an https:// address. Plain http is for this machine only.")
    return url


def _origin(url: str) -> str:
    if urlsplit(url)[2:] not in (("", "", ""), ("/", "", "")):
        raise ValueError("the console needs a host name of its own. Leave out the path.")
    return url.rstrip("/")


PrivateUrl = Annotated[str, AfterValidator(_private)]


class OidcSettings(Document):
    issuer: PrivateUrl
    client_id: str
    client_secret: SecretStr
    claim: str = "email"  # the one that holds the id in the policy
    scopes: str = "openid email profile"


class ConsoleSettings(Document):
    url: Annotated[PrivateUrl, AfterValidator(_origin)] | None = None  # as browsers reach it
    oidc: OidcSettings | None = None
    session_hours: PositiveFloat = 12
    idle_minutes: PositiveFloat = 60
    managed: Literal["console", "git"] = "console"  # git: only the API and the CLI change policy
    second_approver: bool = False

    @model_validator(mode="after")
    def _oidc_needs_url(self) -> Self:
        if self.oidc and not self.url:
            raise ValueError("`oidc` needs `url`, the address that people come back to. Add it.")
        return self
