gyms:
  target: local
  outputs:
    local: {type: duckdb, path: gyms.duckdb, threads: 1}
