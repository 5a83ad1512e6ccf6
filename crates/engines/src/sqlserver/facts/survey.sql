SELECT s.name, o.name, o.type
FROM sys.objects AS o
JOIN sys.schemas AS s ON s.schema_id = o.schema_id
LEFT JOIN sys.tables AS t ON t.object_id = o.object_id
WHERE o.is_ms_shipped = 0 AND (o.type IN ('V', 'ET', 'SN', 'FN', 'IF', 'TF', 'FS', 'FT', 'AF', 'P', 'PC') OR t.is_external = 1)
