import pytest

from tests.support.chat.fixtures import *  # noqa: F403
from tests.support.chat.teams import Teams


@pytest.fixture
def platform_kind():
    return Teams
