-- Those of guest, the system and the fixed roles count only if someone has put an object there.
SELECT name
FROM sys.schemas
WHERE schema_id = 1 OR schema_id BETWEEN 5 AND 16383
   OR schema_id IN (SELECT schema_id FROM sys.objects WHERE is_ms_shipped = 0)
ORDER BY name
