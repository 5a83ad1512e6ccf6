-- Only a B-tree (types 1 and 2) or a hash index (7) has key columns.
SELECT i.name, i.is_unique, i.is_primary_key, c.name, i.has_filter
FROM sys.indexes AS i
JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE i.object_id = @P1 AND i.index_id > 0 AND i.is_hypothetical = 0
  AND (k.key_ordinal > 0 OR i.type NOT IN (1, 2, 7))
ORDER BY i.index_id, k.key_ordinal, k.index_column_id
