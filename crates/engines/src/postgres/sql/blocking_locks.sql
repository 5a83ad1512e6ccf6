-- A row for each session that waits or is waited for.
WITH waits AS (
  SELECT pid, pg_blocking_pids(pid) AS blockers FROM pg_stat_activity WHERE wait_event_type = 'Lock'
), involved AS (
  SELECT pid FROM waits WHERE blockers <> '{}' UNION SELECT unnest(blockers) FROM waits
)
SELECT i.pid AS session, array_to_string(w.blockers, ', ') AS blocked_by,
       a.usename AS "user", a.application_name AS client,
       coalesce(a.state, 'prepared transaction') AS state,
       (SELECT l.mode || ' on ' || coalesce(l.relation::regclass::text, l.locktype)
        FROM pg_locks l WHERE l.pid = i.pid AND NOT l.granted LIMIT 1) AS waiting_for,
       round(extract(epoch FROM clock_timestamp() - a.xact_start)::numeric, 1) AS transaction_seconds,
       a.query AS sql
FROM involved i
LEFT JOIN waits w USING (pid)
LEFT JOIN pg_stat_activity a USING (pid)
ORDER BY w.pid IS NOT NULL, a.xact_start
LIMIT 100
