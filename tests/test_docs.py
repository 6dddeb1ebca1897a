"""The docs' links and example questions work."""

import re
from datetime import date
from pathlib import Path

import pytest

from steward.bot.demo import build_demo
from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def first_table(page):
    return re.search(r"(^\|.*\n)+", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.M)[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("docs") / "shop"
    build_demo(root, date(2026, 6, 15))
    with Project(root) as project:
        yield Conversations(project)


@pytest.mark.parametrize("question", re.findall("`(.+?)`", first_table("questions.md")))
def test_each_phrasing_is_answered(shop, question):
    answer = shop.ask(question, "admin")
    assert answer.status == "answered", answer.text
    assert answer.evidence[0].rows


def test_each_correction_is_understood(shop):
    person = "analyst@example.com"
    for correction in re.findall("`(.+?)`", first_table("memory.md")):
        about = shop.ask("revenue last month", person)
        redone = shop.feedback(about.id, person, False, correction)
        assert redone.status == "answered", redone.text
