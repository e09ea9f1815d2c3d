"""Groups of calls that several tables speak of."""

CONNECTION = "{Connection,*.getConnection}()"
STATEMENT = "{Statement,*.createStatement}()"
PREPARED = "{PreparedStatement,CallableStatement,*.prepareStatement,*.prepareCall}()"
JDBC_TEMPLATE = "{{,NamedParameter}Jdbc{Template,Operations}(),*jdbcTemplate}"
ENTITIES = "{EntityManager(),Session(),*.createEntityManager(),*.{open,getCurrent}Session()}"
REPOSITORY = "{*Repo,*Repository,*Dao,*DAO}{,()}"
REST_CALLS = "{RestTemplate(),*restTemplate}.{{get,post}For{Object,Entity},exchange,put,delete}"
RESPONSE = "{HttpServlet,Servlet}Response()"
LOGS = (
    "System.{out,err}.{print,println,printf,format}"
    " *{log,Log,LOG}*.{trace,debug,info,warn,warning,error,severe,fine,log}"
)
ROUTES = "{Get,Post,Put,Patch,Delete,Request}Mapping GET POST PUT PATCH DELETE"
FILE_STREAMS = "File{InputStream,OutputStream,Reader,Writer} RandomAccessFile ZipFile JarFile"
NUMBERS = (
    "int long double float short byte Integer Long Double Float Short Byte BigInteger BigDecimal"
)
