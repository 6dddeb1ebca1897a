"""Lays an answer out as a reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import structlog

from steward.agent.present.chart_image import render_png
from steward.agent.tasks.answer import Answer
from steward.agent.wording.small_print import small_print
from steward.bot.service.chat.events import Action
from steward.bot.service.chat.files import carried_files
from steward.bot.service.chat.fitting import clip, clip_all, fit_sections, fit_table
from steward.bot.service.chat.replies import (
    LABEL_LENGTH,
    NOTICES_LENGTH,
    Button,
    Limits,
    Line,
    Reply,
    Section,
)
from steward.bot.service.phrases import phrase

log = structlog.get_logger(__name__)

MOST_CHOICES = 12
MOST_STATEMENTS = 5
MOST_NOTICES = 15


@dataclass(frozen=True)
class Composed:
    reply: Reply
    rest: tuple[Action, ...]  # the files that hold what did not fit


def compose(
    answer: Answer, limits: Limits, may_download: bool, buttons: Sequence[Button] = ()
) -> Composed:
    """`buttons` replace the usual ones."""
    language = answer.language
    table, table_notices = fit_table(answer.table, language, limits) if answer.table else (None, ())
    statements = tuple(evidence.sql for evidence in answer.evidence)
    text = clip(answer.text, limits.text)
    sql = clip_all(statements, limits.sql, MOST_STATEMENTS)
    notices = clip_all(small_print(answer), NOTICES_LENGTH, MOST_NOTICES)
    text_cut = (text, sql, notices) != (answer.text, statements, small_print(answer))
    choices, spelt_out = _choices(answer)
    reply = Reply(
        text=text,
        badge="" if answer.basis == "none" else phrase(f"basis_{answer.basis}", language),
        table=table,
        chart=_chart(answer),
        sql=sql,
        sections=fit_sections([spelt_out], language, limits),
        notices=(*notices, *table_notices, *[phrase("text_cut", language)] * text_cut),
        choices=choices,
        buttons=tuple(buttons)
        or (*_file_buttons(answer), *_buttons(answer, may_download and bool(table), text_cut)),
    )
    if answer.files:  # they hold what did not fit
        return Composed(reply, ())
    files = {Action.CSV: may_download and bool(table_notices), Action.FULL_TEXT: text_cut}
    return Composed(reply, tuple(action for action, needed in files.items() if needed))


def choices_of(answer: Answer) -> tuple[str, ...]:
    return answer.options or answer.suggestions


def _choices(answer: Answer) -> tuple[tuple[Button, ...], Section]:
    """Labels that would be cut could look alike, so then they are numbered and also listed."""
    labels = list(choices_of(answer))
    listed: tuple[Line, ...] = ()
    if len(labels) > MOST_CHOICES or any(len(label) > LABEL_LENGTH for label in labels):
        labels = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
        listed = tuple(map(Line, labels))
    buttons = tuple(
        Button(Action.CHOOSE, clip(label.strip() or "–", LABEL_LENGTH), f"{answer.id}:{index}")
        for index, label in enumerate(labels[:MOST_CHOICES])
    )
    return buttons, Section(phrase("options_title", answer.language), listed)


def _file_buttons(answer: Answer) -> list[Button]:
    return [
        replace(
            file.again,
            label=clip(phrase("button_file", answer.language, name=file.name), LABEL_LENGTH),
        )
        for file in carried_files(answer)
    ]


def _buttons(answer: Answer, downloads: bool, text_cut: bool) -> tuple[Button, ...]:
    answered = answer.status == "answered"
    offered = {
        Action.UP: answered and bool(answer.evidence),
        Action.DOWN: answered and bool(answer.evidence),
        Action.STEPS: bool(answer.steps),
        Action.CSV: downloads,
        Action.XLSX: downloads,
        Action.FULL_TEXT: text_cut,
        Action.REQUEST_ACCESS: answer.status == "refused",
        Action.HAND_OVER: answer.status in ("clarify", "failed"),
    }
    return tuple(
        Button(action, phrase(f"button_{action}", answer.language), answer.id)
        for action, wanted in offered.items()
        if wanted
    )


def _chart(answer: Answer) -> bytes | None:
    if answer.chart is None:
        return None
    try:
        return render_png(answer.chart)
    except ValueError:  # the table still answers; the error's text may quote its cells
        log.warning("chart_not_rendered")
        return None
