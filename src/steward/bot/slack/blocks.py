"""A reply as Block Kit. Text goes only into kinds of block that Slack does not parse."""

import html
import json
from collections.abc import Sequence
from typing import Any

from steward.bot.service.chat.replies import Button, Limits, Line, Reply, Table

Block = dict[str, Any]

LIMITS = Limits(
    text=2900,
    sql=2900,
    table_rows=30,
    table_columns=10,
    table_characters=9000,
    lines=36,
    attaches_files=True,
    whispers_in_place=True,
)
FORM_FIELD = "text"


def message(reply: Reply, chart_file: str = "") -> dict[str, Any]:
    """The arguments that chat.postMessage and chat.update share."""
    return {
        "text": escape(reply.text),
        "blocks": blocks(reply, chart_file),
        "parse": "none",
        "link_names": False,
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def blocks(reply: Reply, chart_file: str = "") -> list[Block]:
    shown = [_line(Line(reply.text))]
    if reply.badge:
        shown.append(_small_print([reply.badge]))
    if reply.table:
        shown.append(_table(reply.table))
    if chart_file:
        shown.append({"type": "image", "slack_file": {"id": chart_file}, "alt_text": "Chart"})
    if reply.sql:
        shown.append({"type": "rich_text", "elements": list(map(_code, reply.sql))})
    for section in reply.sections:
        if section.title:
            shown.append({"type": "header", "text": _plain(section.title)})
        shown += map(_line, section.lines)
    if reply.notices:
        shown.append(_small_print(reply.notices))
    return shown + [_actions(row) for row in (reply.choices, reply.buttons) if row]


def form(prompt: str, metadata: str) -> Block:
    field = {"type": "plain_text_input", "action_id": FORM_FIELD, "multiline": True}
    return {
        "type": "modal",
        "callback_id": "form",
        "private_metadata": metadata,
        "title": _plain("Steward"),
        "submit": _plain("OK"),
        "blocks": [
            {"type": "input", "block_id": FORM_FIELD, "label": _plain(prompt), "element": field}
        ],
    }


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": text or " ", "emoji": False}


def _line(line: Line) -> Block:
    accessory = {"accessory": _button(line.button, 0)} if line.button else {}
    return {"type": "section", "text": _plain(line.text), **accessory}


def _small_print(lines: Sequence[str]) -> Block:
    return {"type": "context", "elements": [_plain("\n".join(lines))]}


def _code(sql: str) -> Block:
    return {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": sql}]}


def _table(table: Table) -> Block:
    return {
        "type": "table",
        "column_settings": [{"align": "right" if number else "left"} for number in table.numeric],
        "rows": [
            [{"type": "raw_text", "text": cell} for cell in row]
            for row in (table.columns, *table.rows)
        ],
    }


def _actions(buttons: Sequence[Button]) -> Block:
    return {"type": "actions", "elements": [_button(b, n) for n, b in enumerate(buttons)]}


def _button(button: Button, position: int) -> Block:
    carried = {"ref": button.ref, "text": button.text, "prompt": button.prompt}
    return {
        "type": "button",
        "text": _plain(button.label),
        "action_id": f"{button.action}:{position}",  # Slack wants each of a block's to differ
        "value": json.dumps({k: v for k, v in carried.items() if v}, ensure_ascii=False),
    }
