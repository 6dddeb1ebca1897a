"""A few small tables whose hidden rows and cells would change any answer that they reached."""

from steward.policy.oracle.reference.tables import Column, Table


def table(name, columns, rows, pii=None):
    schema, _, last = name.rpartition(".")
    described = [column.rsplit(":", 1) for column in columns.split(", ")]
    return Table(
        name,
        (schema or "main", last),
        tuple(Column(n, type_, (pii[n],) if n in (pii or {}) else ()) for n, type_ in described),
        tuple(tuple(None if cell is None else str(cell) for cell in row) for row in rows),
    )


def tables(dialect):
    document = "JSONB" if dialect == "postgres" else "JSON"
    return [
        table(
            "customers",
            "id:INTEGER, name:TEXT, state:TEXT, email:TEXT, phone:TEXT, born:DATE, tax_id:TEXT, "
            "code:TEXT",
            [
                (1, "O'Neil", "BA", "ann@a.example", "5550001111", "1990-03-04", "T1", "10"),
                (2, "Bo", "SP", "bo@b.example", "5550002222", "1985-07-08", "T2", "secret"),
                (3, "Cy", "PE", "no at sign", "123", None, "T3", "30"),
                (4, "Di", "BA", None, None, "2001-12-31", None, "40"),
                (5, "Ed", None, "e@f@c.example", "5550005555", "1970-01-01", "T5", "0"),
            ],
            {"email": "email", "phone": "phone", "born": "birth_date"},
        ),
        table(
            "orders",
            "id:INTEGER, customer_id:INTEGER, amount:DECIMAL(10,2), status:TEXT, placed:TIMESTAMP, "
            "coupon:TEXT",
            [
                (10, 1, 120, "paid", "2024-01-05 10:00:00", "A1"),
                (11, 1, 80, "open", "2024-02-06 11:30:00", "A1"),
                (12, 2, 900, "paid", "2024-02-07 12:00:00", "B2"),
                (13, 3, 15.5, "void", "2024-03-08 13:00:00", None),
                (14, 5, 0, "paid", "2024-03-09 14:00:00", "C3"),
                (15, None, 7, None, None, "D4"),
            ],
        ),
        table(
            "staff",
            "id:INTEGER, name:TEXT, team:TEXT, boss_id:INTEGER, salary:INTEGER, email:TEXT",
            [
                (1, "Fay", "red", None, 900, "ann@a.example"),
                (2, "Gus", "red", 1, 500, "gus@a.example"),
                (3, "Hal", "blue", 1, 700, "hal@b.example"),
                (4, "Ivy", "blue", 3, 300, None),
            ],
        ),
        table(
            "events",
            f"id:INTEGER, customer_id:INTEGER, body:{document}, tags:TEXT[]",
            [
                (n, customer, body, tags if dialect == "duckdb" else "{" + tags[1:-1] + "}")
                for n, customer, body, tags in [
                    (1, 1, '{"kind": "view", "a.b": 1, "n": 2, "at": {"page": "home"}}', "[x, y]"),
                    (2, 2, '{"kind": "buy", "n": 3, "items": [7, 8]}', "[z]"),
                    (3, 3, '{"kind": "buy", "n": 5, "items": [1, 2, 3]}', "[]"),
                ]
            ],
        ),
        table(
            "Mixed Case", "Id:INTEGER, Full Name:TEXT, order:INTEGER", [(1, "a", 2), (2, "b", 1)]
        ),
        table("hr.staff", "id:INTEGER, grade:TEXT", [(1, "A"), (2, "B"), (3, "C")]),
        table("payroll", "staff_id:INTEGER, paid:INTEGER", [(1, 9000)]),
    ]


OWN_CUSTOMERS = "customer_id IN (SELECT id FROM customers WHERE state IN :states)"
POLICY = {
    "roles": {
        "owner": {"grants": [{"tables": ["*"], "pii": "clear"}]},
        "colleague": {
            "grants": [
                {"tables": ["staff"], "columns": {"salary": "hidden", "email": "redact"}},
                {"tables": ["staff"], "rows": "team = :team"},
                {"tables": ["hr.staff"], "rows": "grade <> 'C'"},
                {"tables": ["Mixed Case"], "rows": '"Id" = 1'},
            ]
        },
        "manager": {
            "inherits": ["colleague"],
            "grants": [
                {
                    "tables": ["customers"],
                    "rows": "state IN :states",
                    "columns": {"tax_id": "hidden"},
                },
                {"tables": ["orders"], "rows": OWN_CUSTOMERS, "columns": {"coupon": "hash"}},
                {"tables": ["events"], "rows": OWN_CUSTOMERS},
            ],
        },
        "by_name": {"grants": [{"tables": ["customers"], "rows": "name = :name"}]},
        "viewer": {"metrics_only": True, "min_group_size": 2, "grants": [{"tables": ["*"]}]},
    },
    "users": {
        "admin": {"roles": ["owner"]},
        "north": {"roles": ["manager"], "attributes": {"states": ["BA", "PE"], "team": "red"}},
        "newcomer": {"roles": ["manager"]},
        "oneil": {"roles": ["by_name"], "attributes": {"name": "O'Neil"}},
        "board": {"roles": ["viewer"]},
    },
}
