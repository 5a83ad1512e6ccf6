SELECT table_schema AS `schema`, table_name AS `table`, engine AS `engine`,
       table_rows AS estimated_rows, data_length + index_length AS total_bytes,
       index_length AS index_bytes
FROM information_schema.tables
WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
  AND (DATABASE() IS NULL OR table_schema = DATABASE())
  AND data_length IS NOT NULL
ORDER BY total_bytes DESC, table_name
LIMIT 50
