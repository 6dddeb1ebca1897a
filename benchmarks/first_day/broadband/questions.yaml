- question: What was revenue last month?
  sql: SELECT SUM(f.net_cents) / 100.0 FROM fct_invoice f JOIN dim_customer c ON c.customer_key =
    f.customer_key WHERE NOT c.is_test AND f.status = 'issued' AND f.invoice_date_key BETWEEN 20250601
    AND 20250630
- question: Revenue by month this year
  sql: SELECT d.month_start, SUM(f.net_cents) / 100.0 FROM fct_invoice f JOIN dim_customer c ON c.customer_key
    = f.customer_key JOIN dim_date d ON d.date_key = f.invoice_date_key WHERE NOT c.is_test AND f.status
    = 'issued' AND f.invoice_date_key BETWEEN 20250101 AND 20250630 GROUP BY 1
- question: Revenue by region last quarter
  sql: SELECT a.region, SUM(f.net_cents) / 100.0 FROM fct_invoice f JOIN dim_customer c ON c.customer_key
    = f.customer_key JOIN dim_area a ON a.area_key = c.area_key WHERE NOT c.is_test AND f.status =
    'issued' AND f.invoice_date_key BETWEEN 20250401 AND 20250630 GROUP BY 1
- question: How much revenue did business customers bring in during 2024?
  sql: SELECT SUM(f.net_cents) / 100.0 FROM fct_invoice f JOIN dim_customer c ON c.customer_key =
    f.customer_key WHERE NOT c.is_test AND f.status = 'issued' AND f.invoice_date_key BETWEEN 20240101
    AND 20241231 AND c.segment = 'Business'
- question: Top 3 plans by revenue this year
  sql: SELECT p.plan_name, SUM(f.net_cents) / 100.0 FROM fct_invoice f JOIN dim_customer c ON c.customer_key
    = f.customer_key JOIN dim_plan p ON p.plan_key = f.plan_key WHERE NOT c.is_test AND f.status =
    'issued' AND f.invoice_date_key BETWEEN 20250101 AND 20250630 GROUP BY 1 ORDER BY 2 DESC LIMIT
    3
- question: Cash collected last quarter by payment method
  sql: SELECT f.payment_method, SUM(f.amount_cents) / 100.0 FROM fct_payment f JOIN dim_customer c
    ON c.customer_key = f.customer_key WHERE NOT c.is_test AND f.status = 'settled' AND f.payment_date_key
    BETWEEN 20250401 AND 20250630 GROUP BY 1
- question: How many payments failed last month?
  sql: SELECT COUNT(*) FROM fct_payment f JOIN dim_customer c ON c.customer_key = f.customer_key WHERE
    NOT c.is_test AND f.status = 'failed' AND f.payment_date_key BETWEEN 20250601 AND 20250630
- question: How many subscribers do we have?
  sql: SELECT COUNT(*) FROM fct_subscription_snapshot f JOIN dim_customer c ON c.customer_key = f.customer_key
    WHERE NOT c.is_test AND f.snapshot_date_key = 20250630
- question: Subscribers by plan at the end of 2024
  sql: SELECT p.plan_name, COUNT(*) FROM fct_subscription_snapshot f JOIN dim_customer c ON c.customer_key
    = f.customer_key JOIN dim_plan p ON p.plan_key = f.plan_key WHERE NOT c.is_test AND f.snapshot_date_key
    = 20241231 GROUP BY 1
- question: What's our MRR?
  sql: SELECT SUM(f.mrr_cents) / 100.0 FROM fct_subscription_snapshot f JOIN dim_customer c ON c.customer_key
    = f.customer_key WHERE NOT c.is_test AND f.snapshot_date_key = 20250630
- question: Show MRR month by month for 2024
  sql: SELECT d.month_start, SUM(f.mrr_cents) / 100.0 FROM fct_subscription_snapshot f JOIN dim_customer
    c ON c.customer_key = f.customer_key JOIN dim_date d ON d.date_key = f.snapshot_date_key WHERE
    NOT c.is_test AND f.snapshot_date_key BETWEEN 20240101 AND 20241231 GROUP BY 1
- question: Current ARPU by segment
  sql: SELECT c.segment, AVG(f.mrr_cents) / 100.0 FROM fct_subscription_snapshot f JOIN dim_customer
    c ON c.customer_key = f.customer_key WHERE NOT c.is_test AND f.snapshot_date_key = 20250630 GROUP
    BY 1
- question: What share of the base is on fibre?
  sql: SELECT AVG(CASE WHEN p.technology = 'Fibre' THEN 1.0 ELSE 0 END) FROM fct_subscription_snapshot
    f JOIN dim_customer c ON c.customer_key = f.customer_key JOIN dim_plan p ON p.plan_key = f.plan_key
    WHERE NOT c.is_test AND f.snapshot_date_key = 20250630
- question: Disconnections by reason this year
  sql: SELECT f.end_reason, COUNT(*) FROM fct_subscription f JOIN dim_customer c ON c.customer_key
    = f.customer_key WHERE NOT c.is_test AND f.end_date_key BETWEEN 20250101 AND 20250630 GROUP BY
    1
- question: What was the churn rate last month?
  sql: SELECT (SELECT COUNT(*) FROM fct_subscription f JOIN dim_customer c ON c.customer_key = f.customer_key
    WHERE NOT c.is_test AND f.end_date_key BETWEEN 20250601 AND 20250630) * 1.0 / COUNT(*) FROM fct_subscription_snapshot
    f JOIN dim_customer c ON c.customer_key = f.customer_key WHERE NOT c.is_test AND f.snapshot_date_key
    = 20250531
- question: New orders by channel this year
  sql: SELECT h.channel_name, COUNT(*) FROM fct_order f JOIN dim_customer c ON c.customer_key = f.customer_key
    JOIN dim_channel h ON h.channel_key = f.channel_key WHERE NOT c.is_test AND f.status <> 'cancelled'
    AND f.order_date_key BETWEEN 20250101 AND 20250630 GROUP BY 1
- question: How many installs did we do last quarter?
  sql: SELECT COUNT(*) FROM fct_order f JOIN dim_customer c ON c.customer_key = f.customer_key WHERE
    NOT c.is_test AND f.install_date_key BETWEEN 20250401 AND 20250630
- question: Installs per engineer in 2024
  sql: SELECT e.employee_name, COUNT(*) FROM fct_order f JOIN dim_customer c ON c.customer_key = f.customer_key
    JOIN dim_employee e ON e.employee_key = f.installed_by_employee_key WHERE NOT c.is_test AND f.install_date_key
    BETWEEN 20240101 AND 20241231 GROUP BY 1
- question: Average install time this year?
  sql: SELECT AVG(d.full_date - o.full_date) FROM fct_order f JOIN dim_customer c ON c.customer_key
    = f.customer_key JOIN dim_date d ON d.date_key = f.install_date_key JOIN dim_date o ON o.date_key
    = f.order_date_key WHERE NOT c.is_test AND f.install_date_key BETWEEN 20250101 AND 20250630
- question: How many orders are still waiting to be installed?
  sql: SELECT COUNT(*) FROM fct_order f JOIN dim_customer c ON c.customer_key = f.customer_key WHERE
    NOT c.is_test AND f.status = 'pending'
- question: Tickets by category last month
  sql: SELECT k.category_name, COUNT(*) FROM fct_ticket f JOIN dim_customer c ON c.customer_key =
    f.customer_key JOIN dim_ticket_category k ON k.category_key = f.category_key WHERE NOT c.is_test
    AND NOT f.is_deleted AND f.opened_date_key BETWEEN 20250601 AND 20250630 GROUP BY 1
- question: How many tickets are open right now?
  sql: SELECT COUNT(*) FROM fct_ticket f JOIN dim_customer c ON c.customer_key = f.customer_key WHERE
    NOT c.is_test AND NOT f.is_deleted AND f.resolved_date_key IS NULL
- question: What was CSAT last quarter?
  sql: SELECT AVG(f.csat_score) FROM fct_ticket f JOIN dim_customer c ON c.customer_key = f.customer_key
    WHERE NOT c.is_test AND NOT f.is_deleted AND f.resolved_date_key BETWEEN 20250401 AND 20250630
- question: How many different customers raised a ticket in 2024?
  sql: SELECT COUNT(DISTINCT c.customer_id) FROM fct_ticket f JOIN dim_customer c ON c.customer_key
    = f.customer_key WHERE NOT c.is_test AND NOT f.is_deleted AND f.opened_date_key BETWEEN 20240101
    AND 20241231
- question: Which 3 areas had the most minutes of downtime this year?
  sql: SELECT a.area_name, SUM(f.duration_minutes) FROM fct_outage f JOIN dim_area a ON a.area_key
    = f.area_key WHERE NOT f.is_planned AND f.outage_date_key BETWEEN 20250101 AND 20250630 GROUP
    BY 1 ORDER BY 2 DESC LIMIT 3
- question: How many planned outages were there in 2024?
  sql: SELECT COUNT(*) FROM fct_outage WHERE is_planned AND outage_date_key BETWEEN 20240101 AND 20241231
- question: Total data usage by technology last month
  sql: SELECT p.technology, SUM(f.download_gb + f.upload_gb) FROM fct_usage_monthly f JOIN dim_customer
    c ON c.customer_key = f.customer_key JOIN dim_plan p ON p.plan_key = f.plan_key WHERE NOT c.is_test
    AND f.month_date_key BETWEEN 20250601 AND 20250630 GROUP BY 1
- question: What's the list price of each plan?
  sql: SELECT plan_name, list_price_cents / 100.0 FROM dim_plan
- question: Headcount by team
  sql: SELECT team, COUNT(*) FROM dim_employee GROUP BY 1
- question: How many areas do we cover?
  sql: SELECT COUNT(*) FROM dim_area
