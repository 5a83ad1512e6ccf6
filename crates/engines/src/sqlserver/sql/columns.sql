-- A login sees an alias type's name only with a permission on the type.
SELECT c.object_id, c.name, COALESCE(declared.name, base.name), c.max_length, c.[precision], c.scale,
       c.is_nullable, c.is_identity, c.is_computed, k.definition, d.definition,
       CAST(p.value AS nvarchar(4000))
FROM sys.{columns} AS c
LEFT JOIN sys.types AS declared ON declared.user_type_id = c.user_type_id
LEFT JOIN sys.types AS base ON base.user_type_id = c.system_type_id
LEFT JOIN sys.computed_columns AS k ON k.object_id = c.object_id AND k.column_id = c.column_id
LEFT JOIN sys.default_constraints AS d ON d.object_id = c.default_object_id
LEFT JOIN sys.extended_properties AS p
  ON p.class = 1 AND p.major_id = c.object_id AND p.minor_id = c.column_id AND p.name = N'MS_Description'
WHERE {matching}
ORDER BY c.object_id, c.column_id
