"""Fits an answer into a reply of a bounded size, and leaves the rest for later pages."""

from typing import Any

from pydantic_core import to_json

from steward.agent.tasks.answer import Answer, Evidence
from steward.bot.service.agents.replies import DataReply, Page
from steward.core.errors import ConfigError

MAX_PAGE_ROWS = 200
MAX_REPLY_BYTES = 40_000  # about 12,000 tokens, under what common clients accept of a tool
MAX_TASK_BYTES = 10_000  # a larger one is not repeated in the reply
_RESERVED_BYTES = 2_000  # for the hints and the counters that are filled in last
_ROW_TOO_LARGE = (
    f"A row does not fit in a reply of {MAX_REPLY_BYTES:,} bytes. Ask again for fewer columns, or "
    "shorten the long text."
)
_MORE_ROWS = (
    "These are not all the rows, so do not add them up or rank them. Ask for the total or the top "
    "few, or call rows with next_page."
)


def size_of(value: Any) -> int:
    return len(to_json(value))


def first_reply(answer: Answer, *, with_chart: bool) -> DataReply:
    """Gives the room to the analysis, the main table, the chart and the other tables, in turn."""
    reply = _without_figures(answer)
    reply.task = answer.task if size_of(answer.task) <= MAX_TASK_BYTES else None
    reply.evidence = [_empty_page(answer, number) for number in range(len(answer.evidence))]
    room = _Room(reply)
    if room.takes(analysis := _without_executed_sql(answer.analysis)):
        reply.analysis = analysis
    else:
        reply.notices += ("The analysis did not fit in a reply. Its tables have the figures.",)
        if answer.computed:
            reply.computed = _empty_page(answer, len(answer.evidence))
            room.fill(reply.computed, answer.computed)
    shown = _tables_shown(answer)
    for number, (page, table) in enumerate(zip(reply.evidence, answer.evidence, strict=True)):
        if number < max(shown, 1) and room.takes(table.sql):
            page.sql = table.sql
        if number < shown:
            room.fill(page, table)
        if number == 0 and with_chart and room.takes(answer.chart):
            reply.chart = answer.chart
    if any(page.next_page for page in (*reply.evidence[:shown], *filter(None, [reply.computed]))):
        reply.next_step = _MORE_ROWS
    if shown and answer.evidence and size_of(answer.evidence[0].rows[:1]) > MAX_REPLY_BYTES:
        reply.next_step = _ROW_TOO_LARGE
    return reply


def _tables_shown(answer: Answer) -> int:
    """Returns how many of the evidence's first tables are results. The others are working rows."""
    if not answer.analysis or answer.analysis["kind"] == "dashboard":
        return len(answer.evidence)
    return 0 if answer.computed else 1


def later_reply(answer: Answer, number: int, start: int) -> DataReply:
    """Returns a page of the table with that number, from the row `start` on."""
    tables = _tables(answer)
    if number >= len(tables) or start >= max(len(tables[number].rows), 1):
        raise ConfigError("There is no such page. Give a next_page exactly as you got it.")
    table, page = tables[number], _empty_page(answer, number, start)
    reply = _without_figures(answer)
    reply.evidence = [page]
    room = _Room(reply)
    room.fill(page, table, start)
    if start == 0 and room.takes(table.sql):
        page.sql = table.sql
    if start < len(table.rows) and not page.rows:
        raise ConfigError(_ROW_TOO_LARGE)
    reply.text = f"Rows {start + 1:,} to {start + len(page.rows):,} of {page.row_count:,}."
    reply.next_step = _MORE_ROWS if page.next_page else ""
    return reply


class _Room:
    """What is left of one reply's bytes and rows."""

    def __init__(self, reply: DataReply) -> None:
        self._bytes = MAX_REPLY_BYTES - _RESERVED_BYTES - size_of(reply)
        self._rows = MAX_PAGE_ROWS
        if self._bytes < 0:
            raise ConfigError(
                f"Even without its rows, the reply is over {MAX_REPLY_BYTES:,} bytes. Ask again "
                "for fewer columns, or with shorter names."
            )

    def takes(self, value: Any) -> bool:
        """Sets room aside for the value, if it fits."""
        size = size_of(value) + 1
        if size > self._bytes:
            return False
        self._bytes -= size
        return True

    def fill(self, page: Page, table: Evidence, start: int = 0) -> None:
        """Adds the rows that fit, and moves `next_page` past them."""
        for row in table.rows[start : start + self._rows]:
            if not self.takes(row):
                break
            page.rows.append(row)
        self._rows -= len(page.rows)
        end = start + len(page.rows)
        assert page.next_page
        page.next_page = (
            f"{page.next_page.rpartition('/')[0]}/{end}" if end < page.row_count else None
        )


def _without_figures(answer: Answer) -> DataReply:
    return DataReply(
        id=answer.id,
        status=answer.status,
        text=answer.text,
        receipt=answer.receipt,
        headline=answer.headline,
        reading=answer.reading,
        certified=answer.basis == "certified",
        warnings=answer.warnings,
        notices=answer.notices,
        options=answer.options,
    )


def _without_executed_sql(part: Any) -> Any:
    """Leaves out the SQL that ran, which shows the policy, wherever an analysis holds evidence."""
    if isinstance(part, dict):
        return {
            key: _without_executed_sql(each) for key, each in part.items() if key != "executed_sql"
        }
    return [*map(_without_executed_sql, part)] if isinstance(part, list | tuple) else part


def _tables(answer: Answer) -> list[Evidence]:
    return [*answer.evidence, *filter(None, [answer.computed])]


def _empty_page(answer: Answer, number: int, start: int = 0) -> Page:
    """Returns a page of that table with no rows yet, whose `next_page` begins at `start`."""
    table = _tables(answer)[number]
    return Page(
        sql="",
        columns=table.columns,
        rows=[],
        row_count=len(table.rows),
        next_page=f"{answer.id}/{number}/{start}",
        truncated=table.truncated,
        audit_id=table.audit_id,
    )
