from datetime import date, datetime

import pytest

from steward.policy.pii.columns import tag_column


@pytest.mark.parametrize(
    ("column", "sample", "tag"),
    [
        ("t.BuyerEmailAddress", [], "email"),
        ("t.Home Phone Number", ["555 0123"], "phone"),
        ("t.mobile", [13812345678, 13912345678], "phone"),
        ("t.card_number", ["x"], "card"),
        ("t.SSN", [536904399], "national_id"),
        ("t.client_ip", ["10.0.0.1", "2001:db8::1"], "ip_address"),
        ("t.LastName", ["Lee"], "name"),
        ("dim_customers.name", ["Ana Lee"], "name"),
        ("people.full_name", ["Ana Lee"], "name"),
        ("customer.c_name", ["Ana Lee"], "name"),
        ("sales.employee_name", ["Ana Lee"], "name"),
        ("t.address_line_2", ["Flat 3"], "address"),
        ("t.Endereço", ["Rua A, 3"], "address"),
        ("t.date_of_birth", [date(1990, 1, 2)], "birth_date"),
        ("t.客户手机号码", ["13812345678"], "phone"),
        ("t.身份证号", [], "national_id"),
        ("t.c1", ["ana@example.test", None, "", "n/a"], "email"),
        ("t.address", ["ana@example.test"], "email"),
        ("t.c2", [4111111111111111, 5555555555554444], "card"),
        ("t.c3", ["DE89370400440532013000"], "iban"),
        ("t.c4", ["+1 (780) 428-9482", "+49 0711 2842222"], "phone"),
        ("t.c5", ["536-90-4399"], "national_id"),
        ("products.name", ["Lamp"], None),
        ("customer_segments.name", ["Gold"], None),
        ("customers.company_name", ["Acme"], None),
        ("stores.address", ["1 Main St"], None),
        ("t.address_id", [17], None),
        ("t.email_count", [3], None),
        ("t.has_email", [True, False], None),
        ("t.allows_phone", ["Y", "N"], None),
        ("t.last_email", [datetime(2024, 1, 2)], None),
        ("t.mobile", [1234567.25, 2345678.5], None),
        ("t.paid_by_credit_card", [120, 75], None),
        ("t.app_version", ["1.2.3.4"], None),
        ("t.id", [4000000000000000 + n for n in range(50)], None),
        ("t.day", ["2024-03-05"], None),
        ("t.comment", ["write to ana@example.com please"], None),
        ("t.2024", [1], None),
    ],
)
def test_tag(column, sample, tag):
    assert tag_column(*column.split("."), sample) == tag
