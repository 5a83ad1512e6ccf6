-- A resource ends with the hash of a key or the name of an application lock, which are values.
SELECT TOP (200) r.session_id AS waiting_session, r.blocking_session_id AS blocking_session,
       r.wait_time / 1000 AS waiting_seconds, r.wait_type AS [lock],
       DB_NAME(r.database_id) AS [database],
       LEFT(r.wait_resource, PATINDEX(N'%[[(]%', r.wait_resource + N'(') - 1) AS [resource],
       batch.text AS [sql]
FROM sys.dm_exec_requests AS r
OUTER APPLY sys.dm_exec_sql_text(r.sql_handle) AS batch
WHERE r.blocking_session_id <> 0
ORDER BY r.wait_time DESC
