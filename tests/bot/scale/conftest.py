import pytest

from tests.support.chat.fixtures import *  # noqa: F403
from tests.support.chat.slack import Slack
from tests.support.redis_server import redis_server  # noqa: F401


@pytest.fixture
def platform_kind():
    return Slack
