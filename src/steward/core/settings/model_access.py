"""Applies OPENAI_BASE_URL and OPENAI_API_KEY, so that a key goes only where it was meant to."""

from urllib.parse import urlsplit

from pydantic import SecretStr

from steward.core.settings.model import EndpointSettings, ModelSettings
from steward.core.settings.providers import PROVIDERS


def with_environment(written: ModelSettings, base_url: str, api_key: str) -> ModelSettings:
    """The model in steward.yaml under the values of the two variables, which may be empty.

    A written key belongs to the written address or provider. OPENAI_API_KEY belongs to
    OPENAI_BASE_URL, or else to OpenAI.
    """
    key = _key_for(written, base_url, SecretStr(api_key) if api_key else None)
    return written.model_copy(update={"base_url": base_url or written.base_url, "api_key": key})


def _key_for(
    written: EndpointSettings, base_url: str, ambient: SecretStr | None
) -> SecretStr | None:
    own = written.api_key or None
    if not base_url:
        return own or (ambient if _is_openai(written) else None)
    if own is None or not _may_be_at(written, base_url):
        return ambient
    names_no_place = written.base_url is None and written.provider is None
    is_elsewhere = not _is_openai(EndpointSettings(base_url=base_url))
    if names_no_place and is_elsewhere and ambient not in (None, own):
        return None  # either key may be OpenAI's, and nothing says which
    return own


def _may_be_at(written: EndpointSettings, base_url: str) -> bool:
    """Whether the address is of the server or provider that was written, if one was."""
    if written.base_url:
        return _server(written.base_url) == _server(base_url)
    if written.provider in (None, "local"):
        return True
    domain = PROVIDERS[written.provider].host.removeprefix(".")
    scheme, host, _ = _server(base_url)
    return scheme == "https" and (host == domain or host.endswith(f".{domain}"))


def _is_openai(written: EndpointSettings) -> bool:
    if written.base_url:
        return _may_be_at(EndpointSettings(provider="openai"), written.base_url)
    return written.provider in (None, "openai")


def _server(url: str) -> tuple[str, str, int | None]:
    """The scheme, host and port. An address that cannot be read equals only itself."""
    try:
        parts = urlsplit(url)
        port = parts.port or {"https": 443, "http": 80}.get(parts.scheme)
    except ValueError:
        return "", url, None
    return parts.scheme, parts.hostname or "", port
