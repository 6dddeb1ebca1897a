"""Gives the console's pages something to show, by asking as the sample's people."""

from steward.agent.tasks.answer import Question
from steward.bot.demo.tour import ADMIN, ANALYST, MANAGER
from steward.bot.service.conversations import Conversations
from steward.bot.service.help_requests import file_request
from steward.bot.service.project import Project
from steward.bot.service.web_threads import SURFACE, handover, new_thread, thread_key

PEOPLE = (ADMIN, ANALYST, MANAGER, "compliance@example.com")
ASKED = (
    (ADMIN, "a dashboard for revenue called Revenue"),
    (ADMIN, "revenue by region last month"),
    (ANALYST, "show customer 42"),
    (MANAGER, "revenue by region last month"),
    (MANAGER, "average unit cost by category"),
)


def furnish(project: Project, operator: str) -> None:
    if project.analyst.stores.dashboards.of(ADMIN):
        return
    conversations = Conversations(project)
    for person, text in ASKED:
        question = Question(text, person, SURFACE, operator)
        turn = conversations.take_turn(question, thread_key(person, new_thread()), None)
        project.audit.append(handover("delivery", "private", person, turn.answer, operator))
        if turn.answer.status != "answered":
            file_request(project, "access", turn, SURFACE)
