-- Timers count picoseconds.
SELECT schema_name AS `database`, count_star AS calls,
       ROUND(sum_timer_wait / 1000000000, 1) AS total_ms,
       ROUND(avg_timer_wait / 1000000000, 1) AS mean_ms,
       sum_rows_examined AS rows_examined, sum_rows_sent AS rows_sent, digest_text AS `sql`
FROM performance_schema.events_statements_summary_by_digest
WHERE digest_text IS NOT NULL AND (DATABASE() IS NULL OR schema_name = DATABASE())
ORDER BY sum_timer_wait DESC
LIMIT 50
