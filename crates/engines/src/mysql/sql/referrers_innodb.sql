-- MariaDB's dictionary, which needs PROCESS. Names are `database/table`, encoded as file names.
SELECT DISTINCT for_name
FROM information_schema.innodb_sys_foreign
WHERE ref_name = CONCAT(:schema, '/', :name)
