import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.policy.pii.replacing import replace_values


@pytest.mark.parametrize(
    ("text", "values", "replaced"),
    [
        ("ANN@x.io, ann@x.io.uk", ["ann@x.io", "ann@x.io.uk"], "<0>, <1>"),
        (r"O'Neil, 'O''Neil', 'O\'Neil'", ["O'Neil"], "<0>, '<0>', '<0>'"),
        ("IN ('Li','Lim') AND Li", ["'Li'", "'Lim'"], "IN (<0>,<1>) AND Li"),
        ("İpek ΟΔΥΣΣΕΥΣ a.c abc", ["İpek", "οδυσσευσ", "a.c", ""], "<0> <1> <2> abc"),
    ],
)
def test_every_spelling_is_replaced(text, values, replaced):
    assert replace_values(text, {value: f"<{n}>" for n, value in enumerate(values)}) == replaced


def test_whole_words_fall_back_to_a_shorter_value():
    values = {"Ann": "<A>", "Ann Lee": "<B>"}
    text = "Ann Lee, Ann Leeds, Anna"
    assert replace_values(text, values, whole_words=True) == "<B>, <A> Leeds, Anna"


@settings(derandomize=True, max_examples=60)
@given(st.text("abAB.", max_size=30), st.sets(st.text("ab.", min_size=1, max_size=4), min_size=1))
def test_it_agrees_with_a_flat_list(text, values):
    flat = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    expected = re.sub(flat, lambda found: f"<{found[0].lower()}>", text, flags=re.I)
    assert replace_values(text, {value: f"<{value}>" for value in values}) == expected
