-- A key may spell its table in any letter case, or name one that does not exist.
SELECT source.name, link.id, link."from",
       coalesce((SELECT name FROM {schema}.sqlite_schema
                 WHERE type = 'table' AND name = link."table" COLLATE NOCASE), link."table"),
       link."to", nullif(link.on_delete, 'NO ACTION')
FROM {schema}.sqlite_schema source
JOIN pragma_foreign_key_list(source.name, ?2) link
WHERE source.type = 'table' AND source.sql LIKE '%REFERENCES%'
  AND (source.name = ?1 OR link."table" = ?1 COLLATE NOCASE)
ORDER BY source.name, link.id, link.seq
