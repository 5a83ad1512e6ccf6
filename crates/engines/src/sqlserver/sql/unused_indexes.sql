-- Counted since the database was last opened. A unique index does its work without being read.
SELECT TOP (200) SCHEMA_NAME(t.schema_id) AS [schema], t.name AS [table], i.name AS [index],
       COALESCE(u.user_updates, 0) AS writes
FROM sys.indexes AS i
JOIN sys.tables AS t ON t.object_id = i.object_id
LEFT JOIN sys.dm_db_index_usage_stats AS u
  ON u.database_id = DB_ID() AND u.object_id = i.object_id AND u.index_id = i.index_id
WHERE i.type = 2 AND i.is_unique = 0 AND i.is_hypothetical = 0 AND i.is_disabled = 0
  AND t.is_ms_shipped = 0 AND t.is_memory_optimized = 0
  AND COALESCE(u.user_seeks + u.user_scans + u.user_lookups, 0) = 0
ORDER BY writes DESC, t.name, i.name
