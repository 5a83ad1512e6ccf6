SELECT s.name, o.name, o.type, o.object_id, m.definition, m.uses_quoted_identifier, t.is_external,
       y.base_object_name, o.modify_date
FROM {sys}objects AS o
JOIN {sys}schemas AS s ON s.schema_id = o.schema_id
LEFT JOIN {sys}sql_modules AS m ON m.object_id = o.object_id
LEFT JOIN {sys}tables AS t ON t.object_id = o.object_id
LEFT JOIN {sys}synonyms AS y ON y.object_id = o.object_id
WHERE o.name = @P1 AND (@P2 = N'' OR s.name = @P2)
