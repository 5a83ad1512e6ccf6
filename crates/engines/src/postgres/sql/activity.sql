SELECT pid AS session, usename AS "user", datname AS database, application_name AS client, state,
       wait_event_type || ': ' || wait_event AS waiting_for,
       round(extract(epoch FROM clock_timestamp() - query_start)::numeric, 1) AS statement_seconds,
       round(extract(epoch FROM clock_timestamp() - xact_start)::numeric, 1) AS transaction_seconds,
       query AS sql
FROM pg_stat_activity
WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
ORDER BY state = 'idle', xact_start NULLS LAST
LIMIT 100
