-- Azure SQL Database (edition 5) cannot tell whether another database is open to the login.
SELECT name
FROM sys.databases
WHERE HAS_DBACCESS(name) = 1 OR CAST(SERVERPROPERTY('EngineEdition') AS int) = 5
ORDER BY name
