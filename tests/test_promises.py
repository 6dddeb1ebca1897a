"""Each promise on the security page names tests that exist."""

import re
from pathlib import Path

TESTS = Path(__file__).parent


def test_each_promise_names_its_tests():
    page = (TESTS.parent / "docs" / "security.md").read_text(encoding="utf-8")
    promises = page.split("\n## Promises and their tests")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (?!Promise ).+ \| (.+) \|$", promises, re.M)
    assert rows
    for tested_by in rows:
        names = re.findall(r"`(\S+\.py)`", tested_by)
        assert names or "import contract" in tested_by
        assert [name for name in names if not (TESTS / name).is_file()] == []
