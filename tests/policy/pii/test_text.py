import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest

from steward.core.errors import ConfigError
from steward.core.settings.pii import PiiSettings
from steward.policy.pii import PiiScanner

scanner = PiiScanner(PiiSettings())

ORDINARY = [
    "revenue from 2018-01-01 to 2018-02-01 over 50,000",
    "show order e481f51cbdc54678b7cc49136f2d6af7",
    "order 123e4567-e89b-12d3-a456-426614174000 cost $1,234,567.89",
    "shipped 2024-03-05 12:30:45.123456+08:00, due 05/03/2024 or 05.03.2024",
    "tracking 1Z999AA10123456784, order 4111111111111111, invoice 212-555-0123",
    "the share was 0.4111111111111111 of 1234567890",
    "call on 2024-03-05 about phone sales of 1500000 in mobile 2023-2024",
    "version 10.2.3.4 of logo@2x.png, 3@4.50 each, ISBN 978-3-16-148410-0",
    "SELECT face::date, ***@example.com, ***4242, zip 90210-1234",
    "2018年7月销售额超过 1300000 的订单号13812345678",
]


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a socket was opened"))


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("write to o'neil+x@mail.corp.internal.", "write to <EMAIL>."),
        ("email = 'josé@exämple.test'", "email = '<EMAIL>'"),
        ("邮箱是li@example.cn的订单", "邮箱是<EMAIL>的订单"),
        ("card 4111 1111 1111 1111 12/29", "card <CARD> 12/29"),
        ("paid with 2223003122003222.", "paid with <CARD>."),
        ("amex 3782-822463-10005", "amex <CARD>"),
        ("bad sum 4111 1111 1111 1112", "bad sum 4111 1111 1111 1112"),
        ("mistyped card no. 4111 1111 1111 1112", "mistyped card no. <CARD>"),
        ("desk 212.555.0123x204", "desk <PHONE>x204"),
        ("to DE89 3704 0044 0532 0130 00 now", "to <IBAN> now"),
        ("to BE68 5390 0754 7034 EUR", "to <IBAN> EUR"),
        ("iban gb82west12345698765432", "iban <IBAN>"),
        ("wrong DE89370400440532013001", "wrong DE89370400440532013001"),
        ("SSN 536-90-4399 or ssn: 536904399", "SSN <NATIONAL_ID> or ssn: <NATIONAL_ID>"),
        ("客户11010519491231002X的", "客户<NATIONAL_ID>的"),
        ("529.982.247-25, AB 12 34 56 C", "<NATIONAL_ID>, <NATIONAL_ID>"),
        ("12345678Z and RSSMRA85T10A562S", "<NATIONAL_ID> and <NATIONAL_ID>"),
        ("from 203.0.113.9:443, 2001:db8::8a2e:7334", "from <IP_ADDRESS>:443, <IP_ADDRESS>"),
        ("+55 (12) 3923-5555 or +442079460958", "<PHONE> or <PHONE>"),
        ("(212) 555-0123, 212-555-0123, 020 7946 0958", "<PHONE>, <PHONE>, <PHONE>"),
        ("call me at 2125550123 or tel. 555-0123", "call me at <PHONE> or tel. <PHONE>"),
        ("请联系13812345678谢谢", "请联系<PHONE>谢谢"),
    ],
)
def test_scrub(text, scrubbed):
    assert scanner.scrub(text) == scrubbed


@pytest.mark.parametrize("text", ORDINARY)
def test_ids_prices_and_dates_are_left_alone(text):
    assert scanner.scrub(text) == text


def test_ordinary_text_and_email_addresses_never_load_presidio():
    script = f"""
import sys
from steward.core.settings.pii import PiiSettings
from steward.policy.pii import PiiScanner
scanner = PiiScanner(PiiSettings())
for text in {[*ORDINARY, "orders of ana@example.com"]!r}:
    scanner.protect(text)
scanner.tag_column("t", "code", [str(n * 7919**2) for n in range(100)])
sys.exit("presidio_analyzer" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_protect_gives_each_value_one_placeholder_that_the_text_does_not_already_have():
    safe, values = scanner.protect("<EMAIL_1>: a@x.org, (212) 555-0123, b@x.org and a@x.org")

    assert safe == "<EMAIL_1>: <EMAIL_2>, <PHONE_3>, <EMAIL_4> and <EMAIL_2>"
    assert values == {"<EMAIL_2>": "a@x.org", "<PHONE_3>": "(212) 555-0123", "<EMAIL_4>": "b@x.org"}


@pytest.mark.parametrize("filler", ["a", "a.", "1", "1-", "a@", ":", "call "])
def test_an_address_is_found_after_a_very_long_run(filler):
    assert scanner.scrub(f"{filler * 20_000} ana@example.com").endswith(" <EMAIL>")


def test_a_missing_language_model_is_an_error_and_is_not_downloaded():
    with pytest.raises(ConfigError, match="'en_core_web_none' is not installed"):
        PiiScanner(PiiSettings(language_model="en_core_web_none")).scrub("Hello")


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed")
def test_a_language_model_finds_names_and_streets():
    with_model = PiiScanner(PiiSettings(language_model="en_core_web_sm"))

    scrubbed = with_model.scrub("Sarah Johnson moved to 12 Elm Street in Ohio on 2024-03-05.")

    assert scrubbed == "<NAME> moved to <ADDRESS> in Ohio on 2024-03-05."
