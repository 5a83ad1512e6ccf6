SELECT TOP (50) d.[statement] AS [table], d.equality_columns, d.inequality_columns,
       d.included_columns, s.user_seeks + s.user_scans AS uses, s.avg_user_impact AS percent_saved
FROM sys.dm_db_missing_index_details AS d
JOIN sys.dm_db_missing_index_groups AS g ON g.index_handle = d.index_handle
JOIN sys.dm_db_missing_index_group_stats AS s ON s.group_handle = g.index_group_handle
WHERE d.database_id = DB_ID()
ORDER BY (s.user_seeks + s.user_scans) * s.avg_total_user_cost * s.avg_user_impact DESC
