import pytest

from steward.audit.entry import Entry
from tests.support import hotels

NOT_SPA = "SELECT sum(amount) FROM paid WHERE kind <> 'spa'"
ALL = "SELECT sum(amount) FROM paid"


@pytest.fixture
def chat(own_root):
    with hotels.Chat(own_root) as opened:
        yield opened


def correct(chat, question, correction, asker="admin"):
    answer = chat(question, asker=asker)
    return chat.conversations.feedback(answer.id, asker, False, correction)


def approve_all(chat):
    store = chat.project.analyst.memory
    for memory in store.every():
        assert store.approve(memory.id, Entry("", "admin"))


@pytest.mark.parametrize(
    "correction",
    [
        "turnover should leave out spa",
        "No, takings shouldn't include spa charges.",
        "it should not count spa",
        "exclude spa from takings",
        "always exclude spa",
        "takings should only include room and mini bar",
        "营业额应该不含spa",
        "营业额不应该包括spa",
    ],
)
def test_a_rule_redoes_the_answer_and_outlives_a_restart(chat, own_root, matches, correction):
    redone = correct(chat, "takings", correction)
    matches(redone, NOT_SPA)
    assert "spa" in redone.text or "room or mini bar" in redone.text
    with hotels.Chat(own_root) as restarted:
        later = restarted("takings")
        matches(later, NOT_SPA)
        assert any("From your correction" in notice for notice in later.notices)
        matches(restarted("takings", asker="second"), ALL)


def test_thumbs_down_asks_and_the_reply_is_the_correction(chat, matches):
    answer = chat.conversations.ask("takings", "admin", thread="t")
    asked = chat.conversations.feedback(answer.id, "admin", False)
    assert (asked.status, "What was wrong" in asked.text) == ("clarify", True)
    matches(chat.conversations.ask("exclude spa from takings", "admin", thread="t"), NOT_SPA)


def test_a_rule_limits_only_its_own_metric(chat, matches):
    chat("bookings should leave out web")
    sql = f"SELECT ({ALL}), count(*) FROM kept WHERE channel IS DISTINCT FROM 'web'"
    matches(chat("takings and bookings"), sql)
    assert any("Not applied to spend" in notice for notice in chat("average spend").notices)


def test_a_question_for_what_a_rule_leaves_out_wins(chat, matches):
    chat("takings should leave out spa")
    matches(chat("takings from spa"), f"{ALL} WHERE kind = 'spa'")


@pytest.mark.parametrize(
    ("lesson", "question", "sql"),
    [
        (
            "by 'coast' I mean Faro and Aveiro",
            "takings on the coast",
            f"{ALL} WHERE hotel_id IN (3, 6)",
        ),
        ("沿海指的是Faro和Aveiro", "沿海的营业额", f"{ALL} WHERE hotel_id IN (3, 6)"),
        ("income means takings", "income", ALL),
        ("when I say core income I mean takings excluding spa", "core income", NOT_SPA),
        (
            "by town I mean hotel town",
            "takings by town",
            "SELECT hotel_town, sum(amount) FROM paid GROUP BY 1",
        ),
    ],
)
def test_a_name(chat, matches, lesson, question, sql):
    assert chat(lesson).status == "answered"
    answer = chat(question)
    matches(answer, sql)
    assert any("memory 1" in notice or "记忆 1" in notice for notice in answer.notices)


def test_teaching_an_unknown_word_answers_the_question_that_had_it(chat, matches):
    answer = chat("takings on the coast", "by coast I mean Faro and Aveiro")
    matches(answer, f"{ALL} WHERE hotel_id IN (3, 6)")


def test_a_newer_meaning_replaces_the_older(chat, matches):
    chat("coast means Faro", "coast means Aveiro")
    matches(chat("takings on the coast"), f"{ALL} WHERE hotel_id = 6")
    assert len(chat.project.analyst.memories("admin")) == 1


def test_a_correction_of_one_answer_is_not_a_rule(chat, matches):
    matches(correct(chat, "takings in 2024", "I meant 2023"), f"{ALL} WHERE year(day) = 2023")
    assert chat.project.analyst.memories("admin") == []


@pytest.mark.parametrize(
    "lesson",
    ["takings should include void", "by coast I mean Atlantis", "vip means guest7@example.com"],
)
def test_what_cannot_be_learned_is_not_saved(chat, lesson):
    answer = chat(lesson)
    assert (answer.status, "saved nothing" in answer.text) == ("clarify", True)
    assert chat.project.analyst.memories("admin") == []


def test_a_free_correction_is_kept_as_a_note_without_its_pii(chat):
    answer = correct(chat, "takings", "finance at books@example.com has another figure")
    [note] = chat.project.analyst.memories("admin")
    assert "cannot apply" in answer.text
    assert "another figure" in note.text
    assert "books@" not in repr(note)


def test_thumbs_up_stores_the_pair(chat):
    answer = chat("takings by town", "hotel town")
    chat.conversations.feedback(answer.id, "admin", True)
    [example] = chat.project.analyst.memories("admin")
    assert (example.lesson.phrase, example.lesson.sql) == (
        "takings by town",
        answer.evidence[0].sql,
    )


def test_an_approved_name_carries_no_value_to_someone_who_cannot_see_it(chat, matches):
    chat("by coast I mean Faro and Braga", "by south I mean Faro")
    approve_all(chat)
    answer = chat("takings on the coast", asker="north")
    matches(answer, f"{ALL} WHERE hotel_town = 'Braga'")
    assert "Faro" not in answer.model_dump_json()
    assert chat("takings in the south", asker="north").status == "clarify"


def test_whoever_cannot_apply_a_shared_rule_gets_no_other_figure(chat):
    assert chat("bookings", asker="desk").status == "answered"
    chat("bookings should leave out web")
    approve_all(chat)
    answer = chat("bookings", asker="desk")
    assert (answer.status, answer.evidence) == ("refused", ())
    assert "web" not in answer.text


def test_forgetting_is_audited_and_only_for_the_owner(chat, matches):
    chat("takings should leave out spa")
    analyst = chat.project.analyst
    assert not analyst.forget("second", 1)
    assert analyst.forget("admin", 1)
    matches(chat("takings"), ALL)
    changes = [r for r in chat.project.audit.records() if "memory_change" in repr(r)]
    assert len(changes) == 2


def test_a_cohort_says_which_rows_a_rule_leaves_out(chat):
    chat("bookings should leave out web")
    notices = chat("monthly cohort retention by bookings").notices
    assert "Counted in stays: only rows where channel is not web." in notices
