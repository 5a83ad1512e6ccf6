SELECT TOP (200) s.session_id AS [session], s.login_name AS [user], s.program_name AS program,
       DB_NAME(s.database_id) AS [database], s.status AS state,
       DATEDIFF(second, COALESCE(r.start_time, s.last_request_end_time), GETDATE()) AS seconds,
       s.open_transaction_count AS open_transactions, r.wait_type AS waiting_for,
       NULLIF(r.blocking_session_id, 0) AS blocking_session, batch.text AS [sql]
FROM sys.dm_exec_sessions AS s
LEFT JOIN sys.dm_exec_requests AS r ON r.session_id = s.session_id
OUTER APPLY sys.dm_exec_sql_text(r.sql_handle) AS batch
WHERE s.is_user_process = 1 AND s.session_id <> @@SPID
ORDER BY CASE WHEN r.session_id IS NULL THEN 1 ELSE 0 END, seconds DESC
