"""Groups of calls that several tables speak of.

A package goes by its path where it is imported, and by its last word in an excerpt. A variable
of a declared type goes by that type's bare name: `db *sql.DB` is `DB()`.
"""

HTTP = "{net/,}http"
EXEC = "{os/,}exec"
FILEPATH = "{path/filepath,filepath,path}"
FILES = "{os,io/ioutil,ioutil}"
JSON = "{encoding/,}{json,xml}"
CLIENTS = f"{{{HTTP},*http.DefaultClient,*http.Client(),Client()}}"
REQUESTS = f"{CLIENTS}.{{Get,Head,Post,PostForm,Do}}"
DATABASES = (
    "{*DB(),Tx(),Pool(),*sql.Open(),*gorm.Open(),*sqlx.*(),*pgx*(),"
    "db,<db>,<tx>,<pool>,*.db,*.DB,*.pool}{,.*()}"
)
LOGGERS = "{log,log/slog,slog,*logrus,Logger(),<log>,logger,<logger>,*.log,*.logger,*.Logger}"
LOGS = (
    "fmt.Print{,f,ln} os.Std{out,err}.Fprint{,f,ln} print{,ln}"
    f" {LOGGERS}.{{Print,Debug,Info,Warn,Error}}{{,f,ln,w}}"
)
CONTEXTS = "{gin.Context(),echo.Context(),Ctx()}"
"""What gin, echo and fiber give to a handler."""
CRYPTO = "{crypto/,}"
