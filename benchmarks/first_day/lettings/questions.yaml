- question: What was our revenue last quarter?
  sql: SELECT SUM(x.net_pence) / 100.0 FROM fees x WHERE NOT x.is_waived AND x.charged_on BETWEEN
    DATE '2025-04-01' AND DATE '2025-06-30'
- question: Fee income by branch this year
  sql: SELECT b.name, SUM(x.net_pence) / 100.0 FROM fees x JOIN properties p ON p.id = x.property_id
    JOIN branches b ON b.id = p.branch_id WHERE NOT x.is_waived AND x.charged_on BETWEEN DATE '2025-01-01'
    AND DATE '2025-06-30' GROUP BY 1
- question: Split 2024 fee income by type of fee
  sql: SELECT x.fee_type, SUM(x.net_pence) / 100.0 FROM fees x WHERE NOT x.is_waived AND x.charged_on
    BETWEEN DATE '2024-01-01' AND DATE '2024-12-31' GROUP BY 1
- question: Top 5 landlords by fee income this year
  sql: SELECT l.name, SUM(x.net_pence) / 100.0 FROM fees x JOIN properties p ON p.id = x.property_id
    JOIN landlords l ON l.id = p.landlord_id WHERE NOT x.is_waived AND x.charged_on BETWEEN DATE '2025-01-01'
    AND DATE '2025-06-30' GROUP BY 1 ORDER BY 2 DESC LIMIT 5
- question: How much rent did we collect last month?
  sql: SELECT SUM(amount_pence) / 100.0 FROM payments WHERE status = 'cleared' AND paid_on BETWEEN
    DATE '2025-06-01' AND DATE '2025-06-30'
- question: Rent collected month by month this year
  sql: SELECT CAST(date_trunc('month', paid_on) AS DATE), SUM(amount_pence) / 100.0 FROM payments
    WHERE status = 'cleared' AND paid_on BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY
    1
- question: How much rent did we bill in March 2025?
  sql: SELECT SUM(amount_pence) / 100.0 FROM rent_charges WHERE voided_at IS NULL AND due_date BETWEEN
    DATE '2025-03-01' AND DATE '2025-03-31'
- question: How many payments failed this year?
  sql: SELECT COUNT(*) FROM payments WHERE status = 'failed' AND paid_on BETWEEN DATE '2025-01-01'
    AND DATE '2025-06-30'
- question: What are total arrears right now?
  sql: SELECT SUM(balance_pence) / 100.0 FROM arrears_snapshots WHERE snapshot_date = DATE '2025-06-30'
- question: Arrears by branch at the end of 2024
  sql: SELECT b.name, SUM(s.balance_pence) / 100.0 FROM arrears_snapshots s JOIN tenancies x ON x.id
    = s.tenancy_id JOIN properties p ON p.id = x.property_id JOIN branches b ON b.id = p.branch_id
    WHERE s.snapshot_date = DATE '2024-12-31' GROUP BY 1
- question: Show me the monthly arrears trend for this year
  sql: SELECT CAST(date_trunc('month', snapshot_date) AS DATE), SUM(balance_pence) / 100.0 FROM arrears_snapshots
    WHERE snapshot_date BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY 1
- question: How many live tenancies have we got?
  sql: SELECT COUNT(*) FROM tenancies WHERE status = 'active'
- question: How many tenancies were live on 30 September 2024?
  sql: SELECT COUNT(*) FROM tenancies x WHERE x.status <> 'cancelled' AND start_date <= DATE '2024-09-30'
    AND (end_date IS NULL OR end_date >= DATE '2024-09-30')
- question: How many lets did we do this year?
  sql: SELECT COUNT(*) FROM tenancies x WHERE x.status <> 'cancelled' AND signed_on BETWEEN DATE '2025-01-01'
    AND DATE '2025-06-30'
- question: Deals per negotiator in 2024
  sql: SELECT a.name, COUNT(*) FROM tenancies x JOIN agents a ON a.id = x.negotiator_id WHERE x.status
    <> 'cancelled' AND signed_on BETWEEN DATE '2024-01-01' AND DATE '2024-12-31' GROUP BY 1
- question: Move-outs by month this year
  sql: SELECT CAST(date_trunc('month', end_date) AS DATE), COUNT(*) FROM tenancies WHERE status =
    'ended' AND end_date BETWEEN DATE '2025-01-01' AND DATE '2025-06-30' GROUP BY 1
- question: What's the current rent roll?
  sql: SELECT SUM(r.monthly_rent_pence) / 100.0 FROM tenancies x JOIN rent_terms r ON r.tenancy_id
    = x.id WHERE x.status = 'active' AND r.valid_to IS NULL
- question: Average rent by number of bedrooms
  sql: SELECT p.bedrooms, AVG(r.monthly_rent_pence) / 100.0 FROM tenancies x JOIN rent_terms r ON
    r.tenancy_id = x.id JOIN properties p ON p.id = x.property_id WHERE x.status = 'active' AND r.valid_to
    IS NULL GROUP BY 1
- question: How much are we holding in deposits?
  sql: SELECT SUM(deposit_pence) / 100.0 FROM tenancies WHERE status = 'active'
- question: How many properties does each property manager look after?
  sql: SELECT a.name, COUNT(*) FROM properties p JOIN agents a ON a.id = p.manager_id WHERE p.deleted_at
    IS NULL GROUP BY 1
- question: How many of our landlords are overseas?
  sql: SELECT COUNT(*) FROM landlords WHERE is_overseas
- question: How many landlords are companies and how many are individuals?
  sql: SELECT landlord_type, COUNT(*) FROM landlords GROUP BY 1
- question: How many viewings were held last month?
  sql: SELECT COUNT(*) FROM viewings x JOIN applicants a ON a.id = x.applicant_id WHERE NOT a.is_test
    AND x.status = 'attended' AND x.viewing_date BETWEEN DATE '2025-06-01' AND DATE '2025-06-30'
- question: What's our no-show rate this year?
  sql: SELECT AVG(CASE WHEN x.status = 'no_show' THEN 1.0 ELSE 0 END) FROM viewings x JOIN applicants
    a ON a.id = x.applicant_id WHERE NOT a.is_test AND x.status <> 'cancelled' AND x.viewing_date
    BETWEEN DATE '2025-01-01' AND DATE '2025-06-30'
- question: New applicants by source last quarter
  sql: SELECT source, COUNT(*) FROM applicants WHERE NOT is_test AND registered_on BETWEEN DATE '2025-04-01'
    AND DATE '2025-06-30' GROUP BY 1
- question: Which 3 contractors did we spend most with in 2024?
  sql: SELECT c.name, SUM(x.cost_pence) / 100.0 FROM maintenance_jobs x JOIN contractors c ON c.id
    = x.contractor_id WHERE x.deleted_at IS NULL AND x.status = 'completed' AND x.completed_on BETWEEN
    DATE '2024-01-01' AND DATE '2024-12-31' GROUP BY 1 ORDER BY 2 DESC LIMIT 3
- question: Average time to fix an emergency repair this year?
  sql: SELECT AVG(x.completed_on - x.reported_on) FROM maintenance_jobs x WHERE x.deleted_at IS NULL
    AND x.status = 'completed' AND x.completed_on BETWEEN DATE '2025-01-01' AND DATE '2025-06-30'
    AND x.priority = 'emergency'
- question: Open repairs by priority
  sql: SELECT priority, COUNT(*) FROM maintenance_jobs WHERE status = 'open' AND deleted_at IS NULL
    GROUP BY 1
- question: How many agents do we have?
  sql: SELECT COUNT(*) FROM agents
- question: Number of contractors in each trade
  sql: SELECT trade, COUNT(*) FROM contractors GROUP BY 1
