"""Says where a passage is."""

from steward.agent.language import say
from steward.agent.tasks.answer import Language
from steward.catalog.documents import Excerpt


def citation(excerpt: Excerpt, language: Language) -> str:
    passage = excerpt.passage
    parts = [
        excerpt.title,
        say("prose_page", language, page=passage.page) if passage.page else "",
        "" if passage.second is None else _clock(passage.second),
        say("quoted", language, text=passage.heading)
        if passage.heading not in ("", excerpt.title) and not passage.link
        else "",
        f"{passage.heading} {passage.link} " if passage.link else "",
    ]
    return say("prose_comma", language).join(filter(None, parts)).strip()


def _clock(second: int) -> str:
    hours, minutes = divmod(second // 60, 60)
    return f"{hours}:{minutes:02}:{second % 60:02}" if hours else f"{minutes}:{second % 60:02}"
