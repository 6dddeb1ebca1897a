INSERT INTO orders SELECT id, customer_id, status, amount, ordered_on FROM raw_orders WHERE NOT is_test;
