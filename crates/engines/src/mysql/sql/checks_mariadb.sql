SELECT check_clause
FROM information_schema.check_constraints
WHERE constraint_schema = :schema AND table_name = :name
ORDER BY constraint_name
