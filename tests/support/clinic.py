"""A veterinary clinic whose stewards each see another part of its data."""

from steward.audit.entry import Entry
from steward.bot.service.curation import Curator
from steward.policy.file import Duty
from tests.support.metrics import business

SETUP = """
CREATE TABLE branches AS SELECT * FROM (VALUES (1, 'Leeds'), (2, 'York')) t(id, town);
CREATE TABLE vets AS SELECT * FROM (VALUES
  (1, 'Ames', 1, 700, 'x'), (2, 'Boyd', 1, 900, 'x'), (3, 'Cole', 2, 400, 'y')
) t(id, surname, branch_id, secret_bonus, desk);
CREATE TABLE visits AS SELECT * FROM (VALUES
  (1, 1, 1, 3, DATE '2024-01-05', 100, 'paid', false, 'x'),
  (2, 1, 2, 3, DATE '2024-01-09', 20, 'waived', false, 'x'),
  (3, 2, 3, 1, DATE '2024-02-01', 3, 'paid', false, 'y'),
  (4, 2, 3, 9, DATE '2024-02-02', 5000, 'paid', true, 'y')
) t(id, branch_id, vet_id, referrer_id, seen_on, fee, state, is_trial, desk);
CREATE TABLE payslips AS SELECT * FROM (VALUES (1, 10), (2, 30), (3, 50)) t(vet_id, gross);
CREATE TABLE tariffs AS SELECT * FROM (VALUES
  (1, DATE '2023-01-01', DATE '2024-01-01', DATE '2024-02-01'), (1, DATE '2024-01-01', NULL, NULL)
) t(branch_id, starts, ends, lapses);
CREATE TABLE claims AS SELECT * FROM (VALUES (1, 1, 7), (2, 3, 11)) t(id, visit_id, refund);
"""
CATALOG = """\
# The clinic's own definitions.
tables:
  visits: {key: id, time: seen_on, mandatory_filter: NOT is_trial}
  branches: {key: id}
  vets: {key: id}

joins:
  - {many: visits.branch_id, one: branches.id}  # where it took place
  - {many: visits.vet_id, one: vets.id}

metrics:
  # Agreed with the partners.
  fees:
    table: visits
    sql: sum(fee)  # before tax
    time: seen_on
    synonyms: [takings]
  visit_count: {table: visits, sql: count(*), time: seen_on}
  fee_per_visit: {formula: fees / visit_count}
  bonus_pool: {table: vets, sql: sum(secret_bonus)}
  wages: {table: payslips, sql: sum(gross)}

dimensions:
  town: {sql: branches.town}
"""
POLICY = """
roles:
  all: {grants: [{tables: ["*"], pii: clear}]}
  front: {grants: [{tables: [visits, branches]}, {tables: [vets], columns: {secret_bonus: hidden}}]}
  leeds:
    grants:
      - {tables: [branches], rows: "town = 'Leeds'"}
      - {tables: [visits], follows: branches}
  board: {grants: [{tables: [payslips]}], metrics_only: true, min_group_size: 3}
users:
  admin: {roles: [all], duties: [steward, admin]}
  ana: {roles: [all], duties: [steward]}
  front: {roles: [front], duties: [steward]}
  leeds: {roles: [leeds], duties: [steward]}
  board: {roles: [board], duties: [steward]}
  plain: {roles: [all]}
"""


def clinic(folder):
    return business(folder, SETUP, CATALOG, "2024-03-01", POLICY)


def curator(project, person):
    duties = {Duty.STEWARD, Duty.ADMIN} if person == "admin" else {Duty.STEWARD}
    return Curator(project, Entry("", person, "console"), duties)
