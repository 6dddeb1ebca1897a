"""A reply as an Adaptive Card. Text goes only into text runs, which Teams does not parse."""

import base64
from collections.abc import Sequence
from typing import Any

from steward.bot.service.chat.replies import Button, File, Limits, Reply, Table

Json = dict[str, Any]

LIMITS = Limits(
    text=2500,
    sql=3000,
    table_rows=15,
    table_columns=8,
    table_characters=5000,
    lines=30,
    attaches_files=False,
    whispers_in_place=False,
)
ACTIONS_IN_A_ROW = 6  # Teams hides any more
SUMMARY_LENGTH = 150


def card_message(reply: Reply) -> Json:
    card = _attached("application/vnd.microsoft.card.adaptive", content=_card(reply))
    return {**card, "summary": reply.text[:SUMMARY_LENGTH]}


def chart_message(png: bytes) -> Json:
    """Inline, since a hosted picture would have to be public."""
    url = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return _attached("image/png", name="chart.png", contentUrl=url)


def consent_message(file: File) -> Json:
    again = {"action": str(file.again.action), "ref": file.again.ref}
    content = {"sizeInBytes": len(file.content), "acceptContext": again, "declineContext": {}}
    kind = "application/vnd.microsoft.teams.card.file.consent"
    return _attached(kind, name=file.name, content={"description": file.name, **content})


def file_message(upload: Json) -> Json:
    content = {"uniqueId": upload["uniqueId"], "fileType": upload["fileType"]}
    kind = "application/vnd.microsoft.teams.card.file.info"
    return _attached(kind, name=upload["name"], contentUrl=upload["contentUrl"], content=content)


def _attached(kind: str, **fields: Any) -> Json:
    return {"type": "message", "attachments": [{"contentType": kind, **fields}]}


def _card(reply: Reply) -> Json:
    body = [_text(reply.text)]
    if reply.badge:
        body.append(_small_print(reply.badge))
    if reply.table:
        body.append(_table(reply.table))
    for sql in reply.sql:
        code = _text(sql, fontType="Monospace", size="Small")
        body.append({"type": "Container", "style": "emphasis", "items": [code]})
    for section in reply.sections:
        if section.title:
            body.append(_text(section.title, weight="Bolder") | {"separator": True})
        for line in section.lines:
            body += [_text(line.text), *_actions([line.button] if line.button else [])]
    body += [*map(_small_print, reply.notices), *_actions(reply.choices), *_actions(reply.buttons)]
    return {"type": "AdaptiveCard", "version": "1.5", "body": body}


def _text(text: str, **style: str) -> Json:
    # The one thing that a run does expand is {{DATE(…)}} or {{TIME(…)}}.
    for function in ("DATE", "TIME"):
        text = text.replace("{{" + function, "{\N{WORD JOINER}{" + function)
    return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, **style}]}


def _small_print(text: str) -> Json:
    return _text(text, size="Small") | {"spacing": "Small"}


def _table(table: Table) -> Json:
    def row(cells: Sequence[str], **style: str) -> Json:
        items = [{"type": "TableCell", "items": [_text(cell, **style)]} for cell in cells]
        return {"type": "TableRow", "cells": items}

    return {
        "type": "Table",
        "columns": [
            {"width": 1, "horizontalCellContentAlignment": "Right" if number else "Left"}
            for number in table.numeric
        ],
        "rows": [row(table.columns, weight="Bolder"), *map(row, table.rows)],
    }


def _actions(buttons: Sequence[Button]) -> list[Json]:
    return [
        {"type": "ActionSet", "actions": list(map(_action, buttons[n : n + ACTIONS_IN_A_ROW]))}
        for n in range(0, len(buttons), ACTIONS_IN_A_ROW)
    ]


def _action(button: Button) -> Json:
    data = {"action": str(button.action), "ref": button.ref}
    execute = {"type": "Action.Execute", "title": button.label, "verb": "press", "data": data}
    if button.text:
        data["text"] = button.text
    if not button.prompt:
        return execute
    field = {"type": "Input.Text", "id": "text", "label": button.prompt, "isMultiline": True}
    form = {"type": "AdaptiveCard", "body": [field], "actions": [execute | {"title": "OK"}]}
    return {"type": "Action.ShowCard", "title": button.label, "card": form}
