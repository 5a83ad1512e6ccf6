SELECT 'main' AS schema, source.name AS "table", link."from" AS columns,
       'no index starts with this foreign key' AS reason
FROM sqlite_schema source
JOIN pragma_foreign_key_list(source.name) link
WHERE source.type = 'table' AND source.sql LIKE '%REFERENCES%' AND link.seq = 0
  AND NOT EXISTS (
    SELECT 1 FROM pragma_index_list(source.name) list JOIN pragma_index_info(list.name) part
    WHERE part.seqno = 0 AND part.name = link."from" COLLATE NOCASE)
  AND NOT EXISTS (
    SELECT 1 FROM pragma_table_info(source.name) WHERE pk = 1 AND name = link."from" COLLATE NOCASE)
ORDER BY 2, 3
LIMIT 50
