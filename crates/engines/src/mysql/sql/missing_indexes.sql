-- The server suggests no indexes, but it counts the statements that had to scan without one.
SELECT schema_name AS `database`, count_star AS calls,
       GREATEST(sum_no_index_used, sum_no_good_index_used) AS calls_without_index,
       sum_rows_examined AS rows_examined, sum_rows_sent AS rows_sent, digest_text AS `sql`
FROM performance_schema.events_statements_summary_by_digest
WHERE (sum_no_index_used > 0 OR sum_no_good_index_used > 0)
  AND sum_rows_examined > sum_rows_sent
  AND digest_text NOT LIKE 'SHOW%'
  AND LOWER(digest_text) NOT REGEXP 'information_schema|performance_schema'
  AND (DATABASE() IS NULL OR schema_name = DATABASE())
ORDER BY sum_rows_examined DESC
LIMIT 50
