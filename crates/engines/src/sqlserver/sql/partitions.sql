SELECT partition_number
FROM sys.partitions
WHERE object_id = @P1 AND index_id IN (0, 1)
ORDER BY partition_number
