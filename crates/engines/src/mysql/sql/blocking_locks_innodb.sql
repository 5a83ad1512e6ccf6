-- For MariaDB and MySQL 5.7, which by default do not record who holds a metadata lock.
SELECT waiting.trx_mysql_thread_id AS waiting_session,
       blocking.trx_mysql_thread_id AS blocking_session,
       TIMESTAMPDIFF(SECOND, waiting.trx_wait_started, NOW()) AS waiting_seconds,
       CONCAT('row lock ', l.lock_mode) AS `lock`,
       REPLACE(l.lock_table, '`', '') AS `object`,
       waiting.trx_query AS `sql`
FROM information_schema.innodb_lock_waits AS w
JOIN information_schema.innodb_locks AS l ON l.lock_id = w.requested_lock_id
JOIN information_schema.innodb_trx AS waiting ON waiting.trx_id = w.requesting_trx_id
JOIN information_schema.innodb_trx AS blocking ON blocking.trx_id = w.blocking_trx_id
UNION ALL
SELECT id, NULL, time, state, NULL, info
FROM information_schema.processlist
WHERE state LIKE 'Waiting for %lock' OR state = 'User lock'
ORDER BY waiting_seconds DESC
LIMIT 200
