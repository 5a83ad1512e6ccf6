SELECT index_name, non_unique, COALESCE(column_name /*!80013 , expression */), sub_part
FROM information_schema.statistics
WHERE table_schema = :schema AND table_name = :name
ORDER BY index_name, seq_in_index
