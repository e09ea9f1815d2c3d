"""Groups of programs that several tables speak of."""

SHELLS = "{,ba,da,z,k,a}sh"
DOWNLOADERS = "{curl,wget,fetch,http,https,aria2c}"
DATABASES = "{psql,mysql,mariadb,sqlite3,sqlcmd,sqlplus}"
PRINTERS = "{echo,printf,logger}"
