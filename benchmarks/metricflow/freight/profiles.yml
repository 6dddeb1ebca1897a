freight:
  target: local
  outputs:
    local: {type: duckdb, path: freight.duckdb, threads: 1}
