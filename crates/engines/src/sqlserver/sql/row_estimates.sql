-- @P1: an object, or 0 for all.
SELECT object_id, SUM(rows)
FROM sys.partitions
WHERE index_id IN (0, 1) AND (@P1 = 0 OR object_id = @P1)
GROUP BY object_id
