"""A freight depot's files, sound or with a fault in each, and a project made from them."""

import csv
from datetime import date, timedelta

from steward.bot.service.ingest import ingest
from steward.bot.service.setup import init_project

CATALOG = """
tables:
  carriers: {owner: olga}
  scans: {columns: {scan_day: {stored_as: yyyymmdd, role: time}}, time: scan_day}
joins:
  - {many: loads.carrier_id, one: carriers.carrier_id}
  - {many: claims.dock, one: docks.dock}
  - {many: permits.holder, one: bands.holder, valid: [valid_from, valid_to]}
  - {many: seals.parcel_id, one: parcels.parcel_id, one_to_one: true}
metrics:
  freight: {table: loads, sql: sum(charge), time: booked_on}
  rail_freight: {table: loads, sql: sum(charge), filter: "carriers.mode = 'Rail'"}
  heaviest: {table: parcels, sql: max(weight)}
  payouts: {table: claims, sql: sum(payout), filter: "outcome <> 'withdrawn'"}
  claim_count: {table: claims, sql: count(*)}
  fines: {table: tickets, sql: sum(fine), filter: "state <> 'canceled'", owner: "slack:C1"}
  tolls: {table: crossings, sql: sum(toll)}
  fuel: {table: fills, sql: sum(cost)}
  pallets: {table: stock_daily, sql: sum(on_hand), time: snapshot_date, over_time: last}
  scan_count: {table: scans, sql: count(*), time: scan_day}
  permit_count: {table: permits, sql: count(*), time: issued_on}
dimensions:
  band: {sql: bands.band}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  rail:
    grants:
      - {tables: [carriers], rows: "mode = 'Rail'"}
      - {tables: [tickets], rows: "state = 'paid'"}
      - {tables: [loads]}
      - {tables: [shifts], columns: {shift_id: hidden}}
users:
  admin: {roles: [owner], duties: [steward], aliases: ["slack:UADMIN"]}
  olga: {roles: [rail], aliases: ["slack:UOLGA"]}
channels:
  "slack:C1": {roles: [rail]}
"""


def day(number):
    return date(2024, 1, 1) + timedelta(days=number)


def sound():
    """Returns each table's heading and rows."""
    forty = range(1, 41)
    return {
        "carriers": ("carrier_id mode", [[n, "Rail" if n % 2 else "Road"] for n in range(1, 9)]),
        "loads": (
            "load_id carrier_id booked_on charge",
            [[n, n % 8 + 1, day(n), 100 + n] for n in forty],
        ),
        "parcels": ("parcel_id weight", [[1, 5000.5], *([n, 959.25 + n] for n in forty[1:])]),
        "docks": ("dock zone", [[f"D{n}", "East" if n % 2 else "West"] for n in range(8)]),
        "claims": (
            "claim_id dock outcome payout",
            [[n, f"D{n % 8}", "upheld" if n % 4 else "withdrawn", 10 * n] for n in forty],
        ),
        "tickets": (
            "ticket_id state fine",
            [[n, "paid" if n % 4 else "canceled", 30] for n in forty],
        ),
        "crossings": ("crossing_id toll", [[n, 4.5 + n % 7] for n in forty]),
        "fills": ("fill_id cost", [[n, 60.5 + n] for n in forty]),
        "stock_daily": (
            "row_id snapshot_date bay_id on_hand",
            [[n, day(n // 4), n % 4, 50 + n] for n in range(40)],
        ),
        "scans": ("scan_id scan_day", [[n, f"{day(n):%Y%m%d}"] for n in forty]),
        "bands": (
            "holder band valid_from valid_to",
            [[h, "Low", day(0), day(20)] for h in "AB"] + [[h, "High", day(20), ""] for h in "AB"],
        ),
        "permits": ("permit_id holder issued_on", [[n, "AB"[n % 2], day(n)] for n in forty]),
        "shifts": ("shift_id hours", [[n, 6.5 + n % 3] for n in forty]),
        "trips": (
            "trip_id left_on arrived_on",
            [[n, day(n), day(n + 9)] for n in forty],
        ),
        "tips": ("note gift", [["thanks", n % 30 + 0.5] for n in forty]),
        "seals": ("seal_id parcel_id", [[n, n] for n in forty]),
        "drivers": ("driver_id depot", [[n, "Hull" if n % 2 else "York"] for n in range(1, 6)]),
        "rests": ("rest_id driver_id minutes", [[n, n % 5 + 1, 15] for n in forty]),
    }


def faulty():
    tables = sound()
    rows = {name: table[1] for name, table in tables.items()}
    for name in ("carriers", "shifts", "drivers", "tips"):
        rows[name] += rows[name]
    rows["parcels"][5][1] = "(void)"
    rows["seals"] += [[41, 1]]
    rows["trips"][5][1] = "soon"
    for row in rows["claims"]:
        row[1:3] = [f"Dock {row[1]}", row[2].replace("withdrawn", "dropped")]
    rows["tickets"] += [[41, "cancelled", 30]]
    for row in rows["crossings"]:
        row[1] *= 100
    rows["fills"] += [[n, 6050 + 100 * n] for n in range(41, 53)]
    rows["stock_daily"] += [[40 + n, day(9), n, 7] for n in range(4)]
    rows["scans"] += [[n, "202403"] for n in range(41, 44)]
    rows["bands"][0][3] = day(30)
    return tables


class Depot:
    def __init__(self, folder, tables, catalog=CATALOG, policy=POLICY):
        self.files, self.root = folder / "files", folder / "project"
        self.files.mkdir()
        self._write(tables)
        (self.root / "catalog").mkdir(parents=True, exist_ok=True)
        self.define(catalog)
        if policy:
            (self.root / "policy.yaml").write_text(policy)
        init_project(self.root, self.files)

    def define(self, catalog):
        (self.root / "catalog" / "depot.yaml").write_text(catalog)

    def load(self, tables):
        self._write(tables)
        return ingest(self.root, self.files, confirmed=True)

    def _write(self, tables):
        for name, (heading, rows) in tables.items():
            with (self.files / f"{name}.csv").open("w", newline="") as file:
                csv.writer(file).writerows([heading.split(), *rows])
