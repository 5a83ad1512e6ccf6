SELECT view_definition
FROM information_schema.views
WHERE table_schema = :schema AND table_name = :name
