{{ config(materialized='table') }}
select cast(range as date) as date_day
from range(date '2023-07-01', date '2025-02-01', interval 1 day)
