import pytest

from tests.support.chat.fixtures import *  # noqa: F403
from tests.support.chat.slack import Slack


@pytest.fixture
def platform_kind():
    return Slack
