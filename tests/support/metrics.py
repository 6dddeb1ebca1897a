"""A few rows and a catalog, to ask in words or with a query's JSON."""

from datetime import date

from steward.agent.tasks.query import Query
from tests.support import hotels
from tests.support.projects import make_project


class Business(hotels.Chat):
    def __init__(self, root, today):
        super().__init__(root)
        self.today = date.fromisoformat(today)

    def __call__(self, *messages, asker="admin"):
        """The answer to the last message of a new thread. A dict is the JSON of a query."""
        self._threads += 1
        for message in messages:
            asked = Query.model_validate(message) if isinstance(message, dict) else message
            answer = self.conversations.ask(
                asked, asker, thread=f"{id(self)}-{self._threads}", today=self.today
            )
        return answer

    def rows(self, *messages, asker="admin"):
        """The answer's table as tuples, in its order. It fails unless there is an answer."""
        answer = self(*messages, asker=asker)
        assert answer.status == "answered", answer.text
        return hotels.plain(answer.evidence[0].rows, ordered=True)


def business(folder, setup_sql, catalog, today, policy=""):
    """A DuckDB project that is not scouted: the catalog holds only what is given."""
    make_project(folder, setup_sql, catalog, policy).__exit__()
    return Business(folder, today)
