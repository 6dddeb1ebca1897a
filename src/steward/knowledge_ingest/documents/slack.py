"""Slack messages, from an export or from the API. A channel is a document, a thread a passage."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from typing import Any

from steward.catalog.documents import Passage
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.files import File, read_bytes, read_text
from steward.knowledge_ingest.documents.passages import Content, Offered

LISTS = ("channels.json", "groups.json")  # public and private; direct messages are never read
_SAID = (None, "thread_broadcast", "file_share", "me_message")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_STRUCK = re.compile(r"(?<!\S)~\S[^~\n]*~(?!\w)")
_STYLED = re.compile(r"(?<!\w)([*_`]+)(\S[^\n]{0,500}?)\1(?!\w)")

Message = Mapping[str, Any]


def is_export(folder: File) -> bool:
    return (folder / "users.json").is_file() and any((folder / n).is_file() for n in LISTS)


def offered_channels(folder: File, origin: str) -> Iterator[Offered]:
    for file in (folder / name for name in LISTS if (folder / name).is_file()):
        for channel in _listed(file, "id", "name"):
            id_, name = channel["id"], channel["name"]
            home = folder / name
            if re.fullmatch(r"\w[\w.-]*", name) and home.is_dir():
                found = (day for day in home.iterdir() if re.match(r"[\d-]+\.json$", day.name))
                days = sorted(found, key=lambda day: day.name)
                digest, read = partial(_digest, name, days), partial(_exported, id_, name, days)
                is_private = file.name != LISTS[0] or bool(channel.get("is_private"))
                yield Offered(f"{origin}/{name}", digest, read, is_private)


def thread(channel: str, messages: Iterable[Message], version: str = "") -> Iterator[Passage]:
    """Without names, and without what apps post: Steward's own answers hold governed data."""
    messages = sorted(messages, key=lambda message: float(message["ts"]))
    start = messages[0]["ts"]
    day = datetime.fromtimestamp(float(start), UTC).date().isoformat()
    link = f"https://slack.com/archives/{channel}/p{start.replace('.', '')}"
    for message in messages:
        if message.get("subtype") in _SAID and not message.get("bot_id"):
            yield Passage(_plain(str(message.get("text") or "")), day, link=link, version=version)


def _digest(name: str, days: Iterable[File]) -> str:
    digest = sha256(name.encode())
    for day in days:
        digest.update(read_bytes(day))
    return digest.hexdigest()


def _exported(channel: str, name: str, days: Iterable[File]) -> Content:
    threads: dict[str, list[Message]] = defaultdict(list)
    for message in (message for day in days for message in _listed(day, "ts")):
        if not re.fullmatch(r"[0-9]{1,10}\.[0-9]+", message["ts"]):
            raise ConfigError("a message's time is not as Slack writes it. Export it again.")
        threads[str(message.get("thread_ts", message["ts"]))].append(message)
    return Content(f"#{name}", (p for found in threads.values() for p in thread(channel, found)))


def _listed(file: File, *keys: str) -> list[Message]:
    try:
        items = json.loads(read_text(file))
        if all(isinstance(item[key], str) for item in items for key in keys):
            return list(items)
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise ConfigError(f"{file.name} is not as Slack exports it. Export it again.")


def _plain(text: str) -> str:
    def shown(found: re.Match[str]) -> str:
        target, label = found[1], found[2]
        if target.startswith(("@", "!")):
            return "@someone"
        return "#channel" if target.startswith("#") else label or target

    return html.unescape(_STYLED.sub(r"\2", _STRUCK.sub("", _MARKUP.sub(shown, text))))
