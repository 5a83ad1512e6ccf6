SELECT waiting.trx_mysql_thread_id AS waiting_session,
       blocking.trx_mysql_thread_id AS blocking_session,
       TIMESTAMPDIFF(SECOND, waiting.trx_wait_started, NOW()) AS waiting_seconds,
       CONCAT('row lock ', l.lock_mode) AS `lock`,
       CONCAT_WS('.', l.object_schema, l.object_name) AS `object`,
       waiting.trx_query AS `sql`
FROM performance_schema.data_lock_waits AS w
JOIN performance_schema.data_locks AS l ON l.engine_lock_id = w.requesting_engine_lock_id
JOIN information_schema.innodb_trx AS waiting ON waiting.trx_id = w.requesting_engine_transaction_id
JOIN information_schema.innodb_trx AS blocking ON blocking.trx_id = w.blocking_engine_transaction_id
UNION ALL
SELECT DISTINCT waiting.processlist_id, blocking.processlist_id, waiting.processlist_time,
       CONCAT('metadata lock ', wanted.lock_type),
       -- The name of a lock taken by GET_LOCK is a value.
       IF(wanted.object_type IN ('TABLE', 'SCHEMA'),
          CONCAT_WS('.', wanted.object_schema, wanted.object_name), wanted.object_type),
       waiting.processlist_info
FROM performance_schema.metadata_locks AS wanted
JOIN performance_schema.threads AS waiting ON waiting.thread_id = wanted.owner_thread_id
LEFT JOIN performance_schema.metadata_locks AS held
  ON held.lock_status = 'GRANTED' AND held.object_type = wanted.object_type
 AND held.object_schema <=> wanted.object_schema AND held.object_name <=> wanted.object_name
 AND held.owner_thread_id <> wanted.owner_thread_id
LEFT JOIN performance_schema.threads AS blocking ON blocking.thread_id = held.owner_thread_id
WHERE wanted.lock_status = 'PENDING'
ORDER BY waiting_seconds DESC
LIMIT 200
