from tests.support.chat.fixtures import *  # noqa: F403
