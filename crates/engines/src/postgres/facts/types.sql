SELECT json_strip_nulls(json_build_object(
  'kind', CASE t.typtype WHEN 'd' THEN 'domain' ELSE 'type' END,
  'name', t.oid::regtype::text,
  'standing', 'open',
  'sources', CASE WHEN t.typtype = 'd' AND t.oid >= 16384 THEN (
    SELECT json_agg(json_build_object('role', 'check ' || quote_ident(s.name), 'form', 'expression',
                                      'text', coalesce(s.text, ''), 'bound', {bound}))
    FROM (SELECT conname, pg_get_expr(conbin, 0), 'pg_constraint'::regclass::oid, oid
          FROM pg_constraint WHERE contypid = t.oid AND contype = 'c') s(name, text, class, id)) END,
  'links', CASE t.typtype WHEN 'r' THEN (
    SELECT json_agg(json_build_object('space', 'function', 'within', 'id', 'name', id::text))
    FROM pg_range r, unnest(ARRAY[r.rngcanonical, r.rngsubdiff]::oid[]) id
    WHERE r.rngtypid = t.oid AND id <> 0) END,
  'typing', json_build_object('id', t.oid::int8, 'parts', ARRAY(
    SELECT id::int8 FROM (
      VALUES (t.typelem), (t.typbasetype)
      UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0
      UNION ALL SELECT rngsubtype FROM pg_range WHERE rngtypid = t.oid
      -- A multirange depends on its range.
      UNION ALL SELECT refobjid FROM pg_depend
      WHERE t.typtype = 'm' AND classid = 'pg_type'::regclass AND objid = t.oid AND refclassid = 'pg_type'::regclass
    ) part(id) WHERE id <> 0))))
FROM (
  SELECT * FROM pg_type WHERE oid = w.id
  UNION ALL
  (SELECT * FROM pg_type WHERE typname = w.name AND (w.schemas IS NULL OR typnamespace = ANY (w.schemas))
   ORDER BY array_position(w.schemas, typnamespace), oid LIMIT CASE WHEN w.schemas IS NOT NULL THEN 1 END)
  OFFSET 0) t
