SELECT json_strip_nulls(json_build_object(
  'kind', CASE c.relkind WHEN 'v' THEN 'view' WHEN 'f' THEN 'foreign_table' ELSE 'table' END,
  'name', c.oid::regclass::text,
  'standing', CASE c.relkind
    WHEN 'f' THEN json_build_object('opaque', 'reads from outside this database')
    ELSE '"open"' END,
  'definition', CASE c.relkind WHEN 'f' THEN (
    -- A server's options may hold a key, so only their digest is shown.
    SELECT format(E'FOREIGN TABLE %s\nSERVER %I (wrapper %I, options digest %s)\nOPTIONS (%s)',
                  c.oid::regclass, s.srvname, d.fdwname,
                  left(encode(sha256(convert_to(concat(s.srvoptions), 'UTF8')), 'hex'), 32),
                  array_to_string(t.ftoptions, ', '))
    FROM pg_foreign_table t
    JOIN pg_foreign_server s ON s.oid = t.ftserver
    JOIN pg_foreign_data_wrapper d ON d.oid = s.srvfdw
    WHERE t.ftrelid = c.oid) END,
  'runs_as_owner', c.relkind = 'v',
  'sources', CASE WHEN c.oid >= 16384 THEN (
    SELECT json_agg(json_build_object(
      'role', s.role, 'form', s.form, 'text', coalesce(s.text, ''), 'spares_login', s.spares_login,
      'bound', {bound}))
    FROM (
      SELECT '', 'queries', pg_get_viewdef(c.oid), false, 'pg_rewrite'::regclass::oid, r.oid
      FROM pg_rewrite r WHERE c.relkind = 'v' AND r.ev_class = c.oid AND r.ev_type = '1'
      UNION ALL
      SELECT 'row policy ' || quote_ident(p.polname), 'expression', pg_get_expr(p.polqual, c.oid),
             NOT (row_security_active(c.oid) AND EXISTS (
               SELECT FROM unnest(p.polroles) r WHERE CASE r WHEN 0 THEN true ELSE pg_has_role(r, 'USAGE') END)),
             'pg_policy'::regclass::oid, p.oid
      FROM pg_policy p
      WHERE c.relrowsecurity AND p.polrelid = c.oid AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL
      UNION ALL
      SELECT 'generated column ' || quote_ident(a.attname), 'expression', pg_get_expr(d.adbin, c.oid), false,
             'pg_attrdef'::regclass::oid, d.oid
      FROM pg_attribute a JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
      WHERE a.attrelid = c.oid AND a.attnum > 0 AND a.attgenerated = 'v'
    ) s(role, form, text, spares_login, class, id)) END,
  'links', CASE WHEN c.oid >= 16384 AND c.relkind <> 'v' THEN (
    WITH RECURSIVE family(id) AS (
      SELECT c.oid
      UNION
      SELECT i.inhrelid
      FROM family, LATERAL (SELECT inhrelid FROM pg_inherits WHERE c.relhassubclass AND inhparent = family.id OFFSET 0) i)
    SELECT json_agg(json_build_object('space', l.space, 'within', 'id', 'name', l.id::text) ORDER BY l.id, l.space)
    FROM family, LATERAL (
      SELECT 'relation', ftrelid FROM pg_foreign_table WHERE ftrelid = family.id AND ftrelid <> c.oid
      UNION ALL
      SELECT run.space, run.id
      FROM (
        SELECT concat(indexprs, indpred) FROM pg_index WHERE indrelid = family.id AND num_nonnulls(indexprs, indpred) > 0
        UNION ALL SELECT conbin::text FROM pg_constraint WHERE conrelid = family.id AND contype = 'c'
        UNION ALL SELECT partexprs::text FROM pg_partitioned_table WHERE partrelid = family.id
        -- The column came with version 14.
        UNION ALL SELECT to_jsonb(x) ->> 'stxexprs' FROM pg_statistic_ext x WHERE stxrelid = family.id
      ) planned(tree), LATERAL (
        -- The planner runs any call in these whose arguments fold to constants, as `a + NULL` does.
        -- The pattern finds each call but those given a column: bare, or in one built-in call whose
        -- other arguments are constants that are not NULL.
        SELECT 'function', call[1]::oid
        FROM regexp_matches(tree,
          'funcid ([0-9]{5,}) [^{}]*:args (?![(]([{]CONST [^{}]*[}] )*([{](RELABELTYPE|COERCEVIAIO) :arg )?([{]VAR |'
          '[{](FUNCEXPR :|OPEXPR :opno [0-9]+ :op)funcid [0-9]{1,4} [^{}]*:args [(]'
          '([{]VAR [^{}]*[}]|[{]RELABELTYPE :arg [{]VAR [^{}]*[}][^{}]*[}])'
          '( [{]CONST [^{}]*:constisnull false[^{}]*[}])*[)]))', 'g') call
        UNION ALL
        -- Whatever the arguments, it folds the calls in an SQL function's body and in defaults.
        SELECT 'function', call[1]::oid FROM regexp_matches(tree, 'funcid ([0-9]{5,}) ', 'g') call
        WHERE (SELECT prolang = 14 OR pronargdefaults > 0 FROM pg_proc WHERE oid = call[1]::oid)
        UNION ALL
        -- And those in the checks of a domain that is cast to.
        SELECT 'type', target[1]::oid FROM regexp_matches(tree, ':resulttype ([0-9]{5,}) ', 'g') target
      ) run(space, id)
    ) l(space, id)) END,
  'typing', json_build_object('id', c.reltype::int8, 'parts', ARRAY(
    SELECT DISTINCT atttypid::int8 FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND atttypid >= 16384))))
FROM (
  SELECT * FROM pg_class WHERE oid = w.id
  UNION ALL
  (SELECT * FROM pg_class WHERE relname = w.name AND (w.schemas IS NULL OR relnamespace = ANY (w.schemas))
   ORDER BY array_position(w.schemas, relnamespace), oid LIMIT CASE WHEN w.schemas IS NOT NULL THEN 1 END)
  OFFSET 0) c
