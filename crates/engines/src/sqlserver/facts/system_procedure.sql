SELECT N'sys', o.name, o.type, o.object_id, m.definition, m.uses_quoted_identifier, 0, NULL, o.modify_date
FROM sys.system_objects AS o
LEFT JOIN sys.system_sql_modules AS m ON m.object_id = o.object_id
WHERE o.name = @P1 AND @P2 IN (N'', N'sys', N'dbo')
