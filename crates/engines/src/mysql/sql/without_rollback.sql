SELECT table_name
FROM information_schema.tables
WHERE table_schema = :schema AND {is_named(table_name)}
  AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO')
