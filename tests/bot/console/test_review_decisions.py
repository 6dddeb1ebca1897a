"""Two stewards with the same item open, and the share that a steward has chosen."""

import re

import pytest

from tests.agent.conftest import hotel_root  # noqa: F401
from tests.support.console_pages import Page
from tests.support.reviewing import office


@pytest.fixture(scope="module")
def site(hotel_root, tmp_path_factory):  # noqa: F811
    with office(hotel_root, tmp_path_factory.mktemp("decisions")) as console:
        yield console


def selected_share(response):
    return re.search(r'<option value="(\d+)" selected', response.text)[1]


def test_a_share_is_kept_and_an_outdated_decline_withdraws_nothing(site):
    site.ask("takings", "takings should leave out room")
    store, steward = site.project.analyst.memory, site.client("second")
    number = store.every()[-1].id
    path = f"/knowledge/queue/memory/{number}"
    outdated = Page(steward.get(path))

    assert selected_share(steward.send_form(path, action="try", share="10")) == "10"
    outdated.submit(steward, path, action="approve", share="10")
    assert selected_share(steward.get(path)) == "10"

    for action in ("decline", "approve"):
        refused = outdated.submit(steward, path, action=action, share="100")
        assert (refused.status, "nothing was changed" in refused.text) == (409, True)
        assert (store.get(number).approved_by, store.get(number).share) == ("second", 10)

    refused.submit(steward, path, action="decline")
    assert store.get(number).approved_by is None


def test_an_outdated_decline_does_not_withdraw_a_recipe(site):
    site.ask("takings in Sul", "save this as a recipe called southern check")
    store, steward = site.project.analyst.stores.recipes, site.client("second")
    path = "/knowledge/queue/recipe/1"
    outdated = Page(steward.get(path))
    outdated.submit(steward, path, action="approve")

    assert outdated.submit(steward, path, action="decline").status == 409
    assert store.get(1).status == "shared"
