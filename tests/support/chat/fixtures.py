import shutil

import pytest

from tests.support.chat.office import Office
from tests.support.chat.shop import make_shop
from tests.support.chat.slack import Slack
from tests.support.chat.teams import Teams


@pytest.fixture(scope="session")
def shop_template(tmp_path_factory):
    return make_shop(tmp_path_factory.mktemp("chat") / "shop")


@pytest.fixture
def shop(shop_template, tmp_path):
    return shutil.copytree(shop_template, tmp_path / "shop")


@pytest.fixture(params=[Slack, Teams], ids=lambda platform: platform.name)
def platform_kind(request):
    return request.param


@pytest.fixture
def closed_office(shop, platform_kind):
    with platform_kind() as platform:
        yield Office(shop, platform)
    assert platform.violations == [], platform.violations


@pytest.fixture
def office(closed_office):
    with closed_office.open():
        yield closed_office
