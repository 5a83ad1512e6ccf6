-- ?1: the table. ?2: its schema. A lone INTEGER key is the row id, which is never NULL.
SELECT name, type,
       NOT ("notnull" OR (pk AND type = 'INTEGER' COLLATE NOCASE AND max(pk) OVER () = 1)),
       dflt_value, hidden IN (2, 3), cid
FROM pragma_table_xinfo(?1, ?2)
WHERE hidden <> 1
ORDER BY cid
