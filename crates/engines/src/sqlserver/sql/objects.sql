-- @P1: a schema or ''. @P2: a name in any letter case, or ''.
SELECT s.name, o.name, o.type, CAST(p.value AS nvarchar(4000)), o.object_id, t.is_external
FROM sys.{objects} AS o
JOIN sys.schemas AS s ON s.schema_id = o.schema_id
LEFT JOIN sys.tables AS t ON t.object_id = o.object_id
LEFT JOIN sys.extended_properties AS p
  ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = N'MS_Description'
WHERE o.type IN ('U', 'ET', 'V', 'P', 'PC', 'X', 'FN', 'IF', 'TF', 'FS', 'FT', 'AF')
  AND (@P1 = N'' OR s.name = @P1)
  AND (@P2 = N'' OR LOWER(o.name) = LOWER(@P2))
