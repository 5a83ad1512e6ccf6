(SELECT json_agg(json_build_object(
   'id', a.id::int8, 'accepts', CASE WHEN t.is_plain THEN a.id::int8 || casts.sources END,
   'scalar', t.typtype NOT IN ('c', 'd', 'p') AND NOT casts.from_row
 ) ORDER BY a.n)
 FROM unnest(signature.types) WITH ORDINALITY a(id, n),
   LATERAL (SELECT typtype, typtype IN ('b', 'c', 'e') AND typcategory <> 'A' AS is_plain
            FROM pg_type WHERE oid = a.id OFFSET 0) t,
   LATERAL (SELECT array_agg(castsource::int8) AS sources,
                   coalesce(bool_or((SELECT typtype = 'c' FROM pg_type WHERE oid = castsource)), false) AS from_row
            FROM pg_cast WHERE casttarget = a.id AND castcontext = 'i') casts)
