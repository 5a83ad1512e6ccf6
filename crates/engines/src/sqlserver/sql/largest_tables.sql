-- Pages hold 8 KiB. Rows are counted with the in-row unit (type 1), of which a partition has one.
SELECT TOP (50) SCHEMA_NAME(t.schema_id) AS [schema], t.name AS [table],
       SUM(CASE WHEN p.index_id < 2 AND u.type = 1 THEN p.rows ELSE 0 END) AS estimated_rows,
       SUM(u.total_pages) * 8192 AS total_bytes,
       SUM(CASE WHEN p.index_id > 1 THEN u.total_pages ELSE 0 END) * 8192 AS index_bytes
FROM sys.tables AS t
JOIN sys.partitions AS p ON p.object_id = t.object_id
JOIN sys.allocation_units AS u
  ON u.container_id = CASE u.type WHEN 2 THEN p.partition_id ELSE p.hobt_id END
WHERE t.is_ms_shipped = 0
GROUP BY t.schema_id, t.name
ORDER BY total_bytes DESC, t.name
