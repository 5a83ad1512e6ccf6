-- Names alone come from a directory listing or the dictionary, with no table opened.
SELECT COUNT(*)
FROM information_schema.tables
WHERE {in_scope(table_schema)} AND {is_named(table_name)}
