SELECT error_message
FROM sys.dm_exec_describe_first_result_set(@P1, NULL, 0)
WHERE error_number IS NOT NULL
