SELECT calls, round(total_{time}::numeric, 1) AS total_ms, round(mean_{time}::numeric, 2) AS mean_ms,
       rows, query AS sql
FROM {schema}.pg_stat_statements
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
ORDER BY total_ms DESC
LIMIT 25
