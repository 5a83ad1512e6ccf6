-- Counted since the server started. A unique index does its work without being read.
SELECT u.object_schema AS `schema`, u.object_name AS `table`, u.index_name AS `index`
FROM performance_schema.table_io_waits_summary_by_index_usage AS u
WHERE u.index_name <> 'PRIMARY' AND u.count_star = 0
  AND u.object_schema NOT IN ('mysql', 'performance_schema', 'sys')
  AND (DATABASE() IS NULL OR u.object_schema = DATABASE())
  AND (u.object_schema, u.object_name, u.index_name) IN (
    SELECT table_schema, table_name, index_name
    FROM information_schema.statistics
    WHERE non_unique = 1 AND (DATABASE() IS NULL OR table_schema = DATABASE()))
ORDER BY 1, 2, 3
LIMIT 200
