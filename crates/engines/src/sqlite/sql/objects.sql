SELECT name, type = 'view', coalesce(sql, '')
FROM {schema}.sqlite_schema
WHERE type IN ('table', 'view')
ORDER BY name
