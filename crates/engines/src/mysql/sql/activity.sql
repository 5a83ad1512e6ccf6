-- `state` is left out where it is not a fixed phrase: replication writes row values into it.
SELECT p.id AS session, p.user AS `user`, p.host AS `host`, p.db AS `database`,
       p.command AS command, p.time AS seconds,
       IF(p.state REGEXP '^[A-Za-z ;-]*$', p.state, NULL) AS state,
       TIMESTAMPDIFF(SECOND, t.trx_started, NOW()) AS transaction_seconds,
       p.info AS `sql`
FROM information_schema.processlist AS p
LEFT JOIN information_schema.innodb_trx AS t ON t.trx_mysql_thread_id = p.id
WHERE p.id <> CONNECTION_ID() AND p.command <> 'Daemon'
ORDER BY p.command = 'Sleep', p.time DESC
LIMIT 200
