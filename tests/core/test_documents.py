import pytest

from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError
from steward.core.settings import load_settings


def test_codes_stay_text():
    assert parse_yaml("[NO, on, 0123, 12:30, true, 7]", "f") == [
        "NO",
        "on",
        "0123",
        "12:30",
        True,
        7,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: [1, 2\nb: 3", "line 2: not valid YAML"),
        ("a: 1\na: 2", "'a' appears twice"),
        ("[" * 60 + "]" * 60, "nested more than"),
        (
            "a0: &a0 [x]\n"
            + "\n".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]" for i in range(12)),
            "repeat too much",
        ),
    ],
    ids=["broken", "repeated", "deep", "aliases"],
)
def test_bad_yaml_names_the_cause(text, cause):
    with pytest.raises(ConfigError, match=cause):
        parse_yaml(text, "f")


def test_a_secret_is_never_read_as_yaml(tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "a: [b #c")
    (tmp_path / "steward.yaml").write_text("model:\n  api_key: ${KEY}")
    assert load_settings(tmp_path).model.api_key.get_secret_value() == "a: [b #c"


def test_the_environment_overrides_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("STEWARD_MODEL", "second")
    (tmp_path / "steward.yaml").write_text("model: {name: first, retries: 3}")
    model = load_settings(tmp_path).model
    assert (model.name, model.retries) == ("second", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("modle: {}", "Did you mean 'model'"), ("model:\n  api_key: ${UNSET_KEY}", "not set")],
)
def test_bad_settings_name_the_fix(tmp_path, text, cause):
    (tmp_path / "steward.yaml").write_text(text)
    with pytest.raises(ConfigError, match=cause):
        load_settings(tmp_path)
