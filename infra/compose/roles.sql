-- Run by PostgreSQL's image on an empty volume, as va_maintenance. `va migrate` grants this role the tables.
\getenv password APP_PASSWORD
CREATE ROLE va_app LOGIN PASSWORD :'password';
