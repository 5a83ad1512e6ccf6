SELECT DISTINCT table_schema, table_name
FROM information_schema.key_column_usage
WHERE referenced_table_schema = :schema AND referenced_table_name = :name
