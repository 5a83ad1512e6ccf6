SELECT oid, pg_catalog.format_type(oid, NULL)
FROM pg_catalog.pg_type
WHERE oid OPERATOR(pg_catalog.=) ANY ($1::pg_catalog.oid[])
