"""HTML, Markdown and plain text."""

import re
from html.parser import HTMLParser

from steward.catalog.documents import Passage
from steward.knowledge_ingest.documents.lines import unwrapped
from steward.knowledge_ingest.documents.passages import Content, clean

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *"p div li tr dt dl ul ol table caption pre blockquote section br hr".split(),
}
_VOID = set("area base br col embed hr img input link meta source track wbr".split())
# Text that was struck out no longer holds, and a reader of the page never sees hidden text.
_UNREAD = set("script style noscript template nav footer svg button select del s strike".split())
_FURNITURE = re.compile(
    r"(?:^|\s)(?:breadcrumb\S*|footer|toc|toc-macro|page-metadata|headerlink)(?:\s|$)"
)
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\s*\n(.*?)\n---\s*\n", re.DOTALL)


def read_html(text: str) -> Content:
    page = _Page()
    page.feed(text)
    page.close()
    page.end_block()
    return Content(page.title or page.first_heading, page.paragraphs)


def read_markdown(text: str) -> Content:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(text)
    title = front and re.search(r"^title:(.+)", front[1], re.MULTILINE)
    renderer = MarkdownIt().enable(["table", "strikethrough"])
    content = read_html(renderer.render(text[front.end() if front else 0 :]))
    return content._replace(title=title[1].strip(" \"'")) if title else content


def read_plain(text: str) -> Content:
    blocks = (block.splitlines() for block in re.split(r"\n\s*\n", text))
    return Content("", (Passage(paragraph) for lines in blocks for paragraph in unwrapped(lines)))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.first_heading = "", ""
        self.paragraphs: list[Passage] = []
        self._heading = ""
        self._text: list[str] = []
        self._skipped, self._depth = "", 0
        self._is_heading = self._in_row = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._skipped:
            self._depth += tag == self._skipped
        elif tag not in _VOID and (tag in _UNREAD or _is_furniture(dict(attrs))):
            self._skipped, self._depth = tag, 1
        elif tag in ("td", "th", "dd"):
            self._text += [": " if tag == "dd" else " | "] if "".join(self._text).strip() else []
            self._in_row = tag != "dd"
        elif tag in _BLOCKS or tag == "title":
            self._break(tag)
            self._is_heading = self._is_heading or tag in _HEADINGS

    def handle_endtag(self, tag: str) -> None:
        if self._skipped:
            self._depth -= tag == self._skipped
            self._skipped = self._skipped if self._depth else ""
        elif tag == "title":
            self.title = self._taken()
        elif tag in _HEADINGS:
            self._heading, self._is_heading = self._taken(), False
            self.first_heading = self.first_heading or (self._heading if tag == "h1" else "")
        elif tag in _BLOCKS and tag != "dt":  # a term stays with its meaning
            self._break(tag)

    def handle_data(self, data: str) -> None:
        if not self._skipped:
            self._text.append(data)

    def end_block(self) -> None:
        if text := self._taken():
            self.paragraphs.append(Passage(text, self._heading))

    def _break(self, tag: str) -> None:
        """A table's row stays on one line, whatever its cells hold."""
        self._in_row = self._in_row and tag not in ("tr", "table")
        if self._in_row or self._is_heading:
            self._text.append(" ")
        else:
            self.end_block()

    def _taken(self) -> str:
        text, self._text = clean("".join(self._text)), []
        return text


def _is_furniture(attributes: dict[str, str | None]) -> bool:
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    is_hidden = "hidden" in attributes or _HIDDEN.search(attributes.get("style") or "")
    return bool(is_hidden or attributes.get("role") == "navigation" or _FURNITURE.search(names))
