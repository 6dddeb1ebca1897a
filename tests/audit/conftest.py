import pytest

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.core.state import open_state
from tests.support.state import migrated_url


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return migrated_url(tmp_path)
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def log(url):
    opened = AuditLog(open_state(url), b"key")
    yield opened
    opened.state.dispose()


@pytest.fixture
def filled(log):
    """Records 1 to 6. The odd ones are Ana's, and the even ones Bo's."""
    for number in range(1, 7):
        log.append(
            Entry(
                "query",
                "Ana@x.org" if number % 2 else "bo",
                decision="deny" if number == 4 else "allow",
                reads={"hr.Staff": ["id", "salary"], "teams": ["id"]}
                if number < 3
                else {"t": ["n"]},
                question=f"secret question {number}",
                proposed_sql="SELECT 'O''Neil'" if number == 6 else "SELECT 1",
            )
        )
    return log
