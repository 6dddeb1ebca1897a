"""The `prose` tool. Each action returns what the model is told."""

import json
from collections.abc import Iterable

from steward.agent.documents.rows import column_names, rows_sql
from steward.agent.documents.shelf import candidates, for_model, model_may_read, read
from steward.agent.llm import document_readings as readings
from steward.agent.llm.document_readings import Unfounded
from steward.agent.llm.loop.calls import Prose
from steward.agent.llm.loop.results import Found, Results
from steward.agent.llm.loop.tools import Tools
from steward.agent.llm.session import ModelSession
from steward.catalog.documents import Excerpt
from steward.core.model import BadModelReply
from steward.policy.request import QueryFailed, Refused

MAX_PREVIEWED = 8
MAX_HEADINGS = 30
MAX_SHOWN = 3
MAX_READ = 6  # for an answer
MAX_EXTRACTED_FROM = 12
MAX_OUTLINED = 200
MAX_COLUMNS = 8
ROWS_SHOWN = 10
LONGEST_WORDS = 300
_NOTHING = "No document that this person may read fits."


class ProseTool:
    def __init__(self, tools: Tools, model: ModelSession, results: Results) -> None:
        self._tools, self._queries = tools, tools.queries
        self._model, self._results = model, results

    def run(self, plan: str, call: Prose) -> str:
        queries, words = self._queries, call.words[:LONGEST_WORDS]
        if not model_may_read(queries.wording) or (
            call.document and call.document not in queries.access.documents
        ):
            return _NOTHING
        if call.action == "preview" and call.document:
            return self._outline(call.document)
        found = [each.excerpt for each in candidates(queries, words, call.document)]
        if not found:
            return _NOTHING
        try:
            match call.action:
                case "preview":
                    return self._preview(found)
                case "search":
                    return readings.shown(for_model(queries, found[:MAX_SHOWN]))
                case "answer":
                    return self._answer(plan, words, found[:MAX_READ])
            return self._extract(plan, words, column_names(call.columns), found)
        except (Unfounded, BadModelReply) as problem:
            queries.tracer.add("check", "unquoted", ok=False, message=str(problem))
            return f"That gave no result. {problem}"

    def _preview(self, found: list[Excerpt]) -> str:
        best = list({each.document: each for each in reversed(found)}.values())
        best = sorted(best, key=found.index)[:MAX_PREVIEWED]
        places = zip(best, read(self._queries, best, "model"), strict=True)
        return _lines({"document": each.document, "fits at": at.citation} for each, at in places)

    def _outline(self, document: int) -> str:
        excerpts = self._queries.documents.of(document, MAX_OUTLINED)
        firsts = {each.passage.heading: each for each in reversed(excerpts)}
        chosen = sorted(firsts.values(), key=excerpts.index)[:MAX_HEADINGS]
        return _lines(each.citation for each in read(self._queries, chosen, "model")) or _NOTHING

    def _answer(self, plan: str, question: str, found: list[Excerpt]) -> str:
        queries = self._queries
        text, quotes = readings.cited_answer(self._model, question, read(queries, found, "model"))
        cited = (queries.wording.say("prose_passage", **quote._asdict()) for quote in quotes)
        answer = queries.wording.answer(
            "\n\n".join([text, *cited]),
            route="agent",
            reading=queries.wording.say("reading_by_documents"),
        )
        notices = [queries.wording.say("prose_by_model")]
        name = self._results.add(Found(plan, answer, notices, is_quoted=True))
        return f"{name} says {_lines([text])}. If that answers the question, call write_answer."

    def _extract(self, plan: str, request: str, columns: list[str], found: list[Excerpt]) -> str:
        queries, document = self._queries, found[0].document
        if not 0 < len(columns) <= MAX_COLUMNS:
            return f"Name 1 to {MAX_COLUMNS} columns."
        # A list runs on into passages that share no word with the request.
        around = queries.documents.around(found[0], MAX_EXTRACTED_FROM)
        rows, places = readings.records(
            self._model, request, columns, read(queries, around, "model")
        )
        sql = rows_sql(document, columns, rows, queries.view.dialect)
        try:
            result = queries.run(sql, "sql")
        except (Refused, QueryFailed):
            return "Those records could not be made into a table. Try other column names."
        queries.wording.note(
            "prose_copied", count=len(rows), citation="; ".join(places[:MAX_SHOWN])
        )
        copied = self._tools.found_by_sql(plan, sql, result)
        name, evidence = self._results.add(copied), copied.answer.evidence[0]
        opening = f"{name} has {len(rows)} row(s) of {json.dumps(evidence.columns)}."
        return f"{opening}\n{_lines(evidence.rows[:ROWS_SHOWN])}"


def _lines(items: Iterable[object]) -> str:
    return "\n".join(json.dumps(item, ensure_ascii=False) for item in items)
