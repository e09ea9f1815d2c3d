"""Groups of calls that several tables speak of."""

_DATABASES = "{Sql,MySql,Npgsql,Sqlite,SQLite,Oracle,OleDb,Odbc,Db,IDb}"
CONNECTIONS = f"{_DATABASES}Connection"
COMMANDS = f"{_DATABASES}Command"
ADAPTERS = f"{_DATABASES}DataAdapter"
COMMAND = f"{{{COMMANDS},*.CreateCommand}}()"
DAPPER = f"{CONNECTIONS}().{{Query*,Execute*}}"
TABLE = "{*Context(),*context,*Db(),*db}.*"
HTTP = "{HttpClient(),*.CreateClient()}"
REQUESTS = (
    f"{HTTP}.{{Get,GetString,GetStream,GetByteArray,GetFromJson,Post,PostAsJson,Put,PutAsJson,"
    "Delete}Async WebClient().{Download,Upload}*"
)
FILE_READS = "File.ReadAll{Text,Lines,Bytes}"
FILE_WRITES = "File.{Write,Append}All{Text,Lines,Bytes}"
FILE_OPENS = "File.{Open,OpenRead,OpenWrite,OpenText,Create,CreateText,AppendText} FileStream"
LOGS = (
    "Console.{,Error.,Out.}Write{,Line} {Debug,Trace}.Write{,Line} Debug.Log*"
    " *.Log{Trace,Debug,Information,Warning,Error,Critical}"
    " *{log,Log}*.{Debug,Info,Information,Warn,Warning,Error,Fatal}"
)
ROUTES = "Http{Get,Post,Put,Patch,Delete} Route"
REGISTRARS = "*.Map{Get,Post,Put,Patch,Delete}"
NUMBERS = "int uint long ulong short ushort byte sbyte double float decimal Int32 Int64 BigInteger"
