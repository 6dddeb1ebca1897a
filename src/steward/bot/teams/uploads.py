"""Puts a file where Teams said, once the person has agreed to receive it."""

from urllib.parse import urlsplit

import requests
from urllib3.util import parse_url

from steward.bot.service.chat.platform import PlatformError
from steward.bot.teams.auth import TIMEOUT_SECONDS

ONEDRIVE = ".sharepoint.com"


def put_file(url: str, content: bytes, service_url: str) -> None:
    if not is_upload_address(url, service_url):
        raise PlatformError("Teams: the upload address is not OneDrive's")
    headers = {"Content-Range": f"bytes 0-{len(content) - 1}/{len(content)}"}
    try:
        response = requests.put(
            url, content, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False
        )
    except requests.RequestException as error:
        raise PlatformError("Teams: no answer to an upload", transient=True) from error
    if response.status_code not in (200, 201):
        status = response.status_code
        raise PlatformError(f"Teams: upload {status}", transient=status == 429 or status >= 500)


def is_upload_address(url: str, service_url: str) -> bool:
    """The address comes through the person's own client, so it could name any host."""
    try:
        address = parse_url(url)  # the parser that the request itself will use
    except ValueError:
        return False
    origin = (address.scheme, address.netloc)
    onedrive = address.scheme == "https" and (address.netloc or "").endswith(ONEDRIVE)
    return onedrive or origin == urlsplit(service_url)[:2]
