-- A partial index does not make its columns unique. An expression has no column name.
SELECT list.name, list."unique" AND NOT list.partial, part.name, coalesce(created.sql, '')
FROM pragma_index_list(?1, ?2) list
JOIN pragma_index_info(list.name, ?2) part
LEFT JOIN {schema}.sqlite_schema created ON created.type = 'index' AND created.name = list.name
ORDER BY list.name, part.seqno
