(SELECT coalesce(json_agg(json_build_object(
   'space', CASE refclassid WHEN 'pg_proc'::regclass THEN 'function' ELSE 'operator' END,
   'within', 'id', 'name', refobjid::text)), '[]')
 FROM (SELECT refclassid, refobjid FROM pg_depend WHERE classid = s.class AND objid = s.id OFFSET 0) bound
 WHERE refobjid >= 16384 AND refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass))
