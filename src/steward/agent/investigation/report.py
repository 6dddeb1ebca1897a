"""A report as Markdown, and as one HTML page that needs nothing else."""

import html
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from steward.agent.language import say
from steward.agent.present.chart import Spec
from steward.agent.present.chart_image import render_png
from steward.agent.present.typesetting import unbroken
from steward.agent.tasks.answer import Evidence, File, Language
from steward.agent.wording.cells import format_rows

ROWS_SHOWN = 15
_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 1rem }}
h1 {{ font-size: 1.6rem; line-height: 1.25 }}
h2 {{ font-size: 1.2rem; margin: 2rem 0 .5rem }}
ul {{ padding-left: 1.2rem }}
li {{ margin: .35rem 0; overflow-wrap: break-word }}
table {{ display: block; overflow-x: auto; border-collapse: collapse; font-size: 14px }}
th, td {{ border-bottom: 1px solid #ddd; padding: .2rem .6rem; text-align: left }}
td {{ white-space: nowrap }}
pre {{ background: #f5f5f5; padding: 1rem; max-height: 14rem; overflow: auto; font-size: 12px }}
img {{ max-width: 100%; width: 44rem }}
</style>
{body}</html>
"""


@dataclass(frozen=True)
class Report:
    language: Language
    title: str
    sections: Mapping[str, Sequence[str]]  # by heading; one with no lines is left out
    evidence: Sequence[tuple[str, Evidence]]
    charts: Sequence[Spec]

    def files(self) -> tuple[File, ...]:
        from markdown_it import MarkdownIt

        pictures = [
            f"![{_text(chart['title']['text'])}]"
            f"(data:image/png;base64,{b64encode(render_png(chart)).decode()})"
            for chart in self.charts
        ]
        renderer = MarkdownIt("commonmark", {"html": False}).enable("table")
        body = renderer.render(self._markdown(pictures, unbroken))
        page = _PAGE.format(language=self.language, title=html.escape(self.title), body=body)
        return File(name="report.html", text=page), File(name="report.md", text=self._markdown([]))

    def _markdown(self, pictures: Sequence[str], typeset: Callable[[str], str] = str) -> str:
        blocks = [f"# {_text(self.title)}"]
        for heading, lines in self.sections.items():
            if lines:
                blocks += [
                    f"## {heading}",
                    "\n".join(f"- {_text(typeset(line))}" for line in lines),
                ]
        blocks += [f"## {say('deep_evidence', self.language)}", *pictures]
        for title, evidence in self.evidence:
            blocks += [f"### {_text(title)}", *self._evidence(evidence)]
        return "\n\n".join(blocks) + "\n"

    def _evidence(self, evidence: Evidence) -> Iterator[str]:
        shown = evidence.model_copy(update={"rows": evidence.rows[:ROWS_SHOWN]})
        header, *rows = (
            [_text(cell) for cell in row]
            for row in (shown.columns, *format_rows(shown, self.language))
        )
        rule = ["---" if form == "plain" else "--:" for form in evidence.formats]
        yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        counts = {"shown": len(shown.rows), "count": len(evidence.rows)}
        yield say("deep_rows", self.language, record=evidence.audit_id, **counts)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", evidence.sql))])
        yield f"{fence}sql\n{evidence.sql}\n{fence}"


def _text(text: str) -> str:
    """On one line, and never markup or a link."""
    return re.sub(r"[\\`*_\[\]<>|&~#$@]|:(?=/)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
