SELECT 'main' AS schema, object.tbl_name AS "table", sum(pages.pgsize) AS total_bytes,
       sum(CASE object.type WHEN 'index' THEN pages.pgsize ELSE 0 END) AS index_bytes
FROM (SELECT name, sum(pgsize) AS pgsize FROM dbstat('main', 1) GROUP BY name) pages
JOIN sqlite_schema object ON object.name = pages.name AND object.type IN ('table', 'index')
GROUP BY object.tbl_name
ORDER BY total_bytes DESC, 2
LIMIT 50
