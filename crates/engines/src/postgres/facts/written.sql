SELECT json_build_object(
  'kind', CASE c.relkind WHEN 'v' THEN 'view' ELSE 'table' END,
  'name', c.oid::regclass::text,
  'standing', 'open',
  'runs_as_owner', true,
  'links', (
    SELECT coalesce(json_agg(json_build_object('space', space, 'within', 'id', 'name', d.refobjid::text)), '[]')
    FROM (
      SELECT 'pg_rewrite'::regclass::oid, oid FROM pg_rewrite WHERE ev_class = c.oid
      UNION ALL SELECT 'pg_policy'::regclass::oid, oid FROM pg_policy WHERE polrelid = c.oid
      UNION ALL SELECT 'pg_attrdef'::regclass::oid, oid FROM pg_attrdef WHERE adrelid = c.oid
      UNION ALL SELECT 'pg_type'::regclass::oid, atttypid FROM pg_attribute WHERE attrelid = c.oid
    ) s(class, id),
    LATERAL (SELECT refclassid, refobjid FROM pg_depend WHERE classid = s.class AND objid = s.id OFFSET 0) d,
    unnest(CASE d.refclassid
      WHEN 'pg_proc'::regclass THEN ARRAY['function']
      WHEN 'pg_operator'::regclass THEN ARRAY['operator']
      WHEN 'pg_class'::regclass THEN ARRAY['relation', 'written'] END) space
    WHERE d.refobjid >= 16384))
FROM (
  SELECT * FROM pg_class WHERE oid = w.id
  UNION ALL
  SELECT * FROM pg_class WHERE relname = w.name AND (w.schemas IS NULL OR relnamespace = ANY (w.schemas))
  OFFSET 0) c
