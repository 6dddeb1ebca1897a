from tests.support.policies import store  # noqa: F401
