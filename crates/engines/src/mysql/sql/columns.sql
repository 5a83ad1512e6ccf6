SELECT table_schema, table_name, column_name, column_type, is_nullable, column_default, extra,
       generation_expression, column_comment
FROM information_schema.columns
WHERE {in_scope(table_schema)} AND {is_named(table_name)} AND {matching}
ORDER BY ordinal_position
