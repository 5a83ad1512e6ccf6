SELECT table_schema, table_name, table_type, table_comment, engine, {rows}
FROM information_schema.tables
WHERE {in_scope(table_schema)} AND {is_named(table_name)}
