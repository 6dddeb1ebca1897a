"""In a real browser."""

from playwright.sync_api import expect

from tests.support.console import PHONE
from tests.support.console_pages import MARKUP, POLICY


def test_an_admin_narrows_a_role_and_the_next_answer_changes(open_console, browser):
    console = open_console()
    with console.page(browser, "sam", PHONE) as sam, console.page(browser, "ada") as ada:

        def ask(text):
            sam.get_by_label("Your question").fill(text)
            with sam.expect_navigation():
                sam.keyboard.press("Enter")
            return sam.locator("article.answer").last

        sam.goto("/")
        answer = ask("revenue by region")
        assert answer.get_by_role("cell").all_inner_texts() == ["South", "505", "North", "333"]
        assert answer.get_by_role("img").evaluate("chart => chart.naturalWidth") > 100

        ada.goto("/")
        ada.get_by_role("link", name="Roles").click()
        ada.get_by_role("link", name="sales").click()
        grant = ada.get_by_role("group", name="Grant 1")
        grant.get_by_role("textbox", name="Rows").fill("region IN :regions")
        ada.get_by_role("button", name="Preview the change").click()
        expect(ada.locator(".effects")).to_contain_text("sam loses rows of orders")
        ada.get_by_label("Reason").fill("Each sees their own region")
        ada.get_by_role("button", name="Save").click()
        expect(ada.get_by_role("status")).to_have_text("Version 2 is active.")

        answer = ask("revenue by region")
        assert answer.get_by_role("cell").all_inner_texts() == ["North", "333"]
        expect(sam.locator("main")).not_to_contain_text("South")  # nor does the earlier answer

        ask(MARKUP)
        expect(sam.locator(".question").last).to_have_text(MARKUP)
        assert sam.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        sam.get_by_role("button", name="Menu").click()
        expect(sam.get_by_role("link", name="Roles")).to_have_count(0)
        sam.get_by_role("button", name="Sign out").click()
        expect(sam.get_by_role("heading")).to_have_text("Sign in")


def test_a_long_menu_shows_the_current_page(open_console, browser):
    console = open_console()
    console.project.policy_file.write_text(POLICY + "  all: {duties: [admin, reviewer, steward]}")
    console.project.refresh()
    with console.page(browser, "all") as page:
        page.goto("/quality/cases")
        link = page.locator(".side [aria-current]").bounding_box()
        assert 0 < link["y"] < page.locator(".me").bounding_box()["y"] - link["height"]
