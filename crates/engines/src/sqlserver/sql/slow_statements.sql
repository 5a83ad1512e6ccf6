-- Times are in microseconds, and offsets in bytes of UTF-16. Only a plan's handle tells the database.
SELECT TOP (50) q.execution_count AS calls, q.total_elapsed_time / 1000 AS total_ms,
       q.total_elapsed_time / NULLIF(q.execution_count, 0) / 1000 AS mean_ms,
       q.total_worker_time / 1000 AS cpu_ms, q.total_logical_reads AS pages_read,
       q.total_rows AS rows_sent,
       SUBSTRING(batch.text, q.statement_start_offset / 2 + 1,
                 (COALESCE(NULLIF(q.statement_end_offset, -1), DATALENGTH(batch.text))
                  - q.statement_start_offset) / 2 + 1) AS [sql]
FROM sys.dm_exec_query_stats AS q
CROSS APPLY sys.dm_exec_sql_text(q.plan_handle) AS batch
WHERE batch.dbid = DB_ID()
ORDER BY q.total_elapsed_time DESC
