"""A Slack channel's history, through the API: `slack:C0123`."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

from steward.bot.service.sources import Job, Kind
from steward.catalog.documents import Passage
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.passages import Content, Offered
from steward.knowledge_ingest.documents.slack import thread

if TYPE_CHECKING:
    from slack_sdk import WebClient

PAGE = 200
MAX_MESSAGES = 100_000
_FIXES = {
    "not_in_channel": "Invite Steward to the channel.",
    "channel_not_found": "Check the id, and invite Steward to the channel.",
    "missing_scope": "Reinstall the app from `steward slack manifest`.",
}


def read(job: Job) -> None:
    from steward.bot.service.slack_client import SlackError, slack_errors, web_client
    from steward.bot.service.sources.shelving import Shelving

    origin, shelving = job.source.path, Shelving(job)
    channel = origin.removeprefix("slack:")
    if not re.fullmatch(r"[CG][A-Z0-9]+", channel):
        raise ConfigError(f"'{origin}' is not a channel's id. Write it as slack:C0123ABCD.")
    client, before = web_client(job.project.settings.slack), shelving.known.get(origin)
    known: dict[str, list[Passage]] = defaultdict(list)
    for excerpt in shelving.library.store.of(before.id) if before else ():
        known[excerpt.passage.version].append(excerpt.passage)
    try:
        with slack_errors():
            info = client.conversations_info(channel=channel)["channel"]
            found = list(_history(job, client, channel, known))
    except SlackError as error:
        fix = _FIXES.get(error.code, "Try again later.")
        raise ConfigError(f"Cannot read {origin}: {error}. {fix}") from None
    content = Content(f"#{info.get('name', channel)}", found)
    digest = sha256(repr((content.title, sorted({p.version for p in found}))).encode()).hexdigest()
    shelving.take(Offered(origin, lambda: digest, lambda: content))
    shelving.finish()


def _history(
    job: Job, client: "WebClient", channel: str, known: dict[str, list[Passage]]
) -> Iterator[Passage]:
    """Every opening message is fetched, so that edits and deletions are seen."""
    oldest = str(int(time.time()) - job.project.settings.documents.slack_days * 86_400)
    openings = []
    for page in client.conversations_history(channel=channel, oldest=oldest, limit=PAGE):
        openings += [m for m in page["messages"] if m.get("thread_ts", m["ts"]) == m["ts"]]
        if len(openings) > MAX_MESSAGES:
            raise ConfigError(
                f"slack:{channel} has over {MAX_MESSAGES:,} messages. Lower documents.slack_days."
            )
    for done, opening in enumerate(reversed(openings)):
        job.progress(f"Reading slack:{channel}", done, len(openings))
        state = [opening.get(key) for key in ("ts", "text", "reply_count", "latest_reply")]
        version = sha256(repr(state).encode()).hexdigest()[:16]
        if not opening.get("reply_count"):
            yield from thread(channel, [opening], version)
        elif version in known:
            yield from known[version]
        else:
            pages = client.conversations_replies(channel=channel, ts=opening["ts"], limit=PAGE)
            by_time = {message["ts"]: message for page in pages for message in page["messages"]}
            yield from thread(channel, by_time.values(), version)


KIND = Kind("slack", order=55, claims=lambda path: False, read=read, scheme="slack")
