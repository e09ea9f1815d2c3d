"""Groups of names that several tables speak of."""

LISTS = "vector stack valarray"
QUEUES = "queue deque list forward_list"
SETS = "set multiset unordered_set unordered_multiset"
MAPS = "map multimap unordered_map unordered_multimap"
TEXTS = "string wstring string_view stringstream istringstream ostringstream"
NUMBERS = """int long short float double unsigned size_t ssize_t ptrdiff_t int16_t int32_t int64_t
    uint16_t uint32_t uint64_t"""
SQL_AT_1 = """sqlite3_{exec,get_table,prepare,prepare_v2,prepare_v3} mysql_{query,real_query}
    mysql_stmt_prepare PQ{exec,execParams,sendQuery,sendQueryParams}
    SQL{ExecDirect,Prepare}{,A,W}"""
SQL_METHODS = """{Statement,Connection}().{execute,executeQuery,executeUpdate,prepareStatement}
    {work,nontransaction,transaction}().exec{,0,1,_params} QSqlQuery().{exec,prepare}
    Database().exec"""
PRINTS = "printf fprintf puts fputs putchar perror syslog {cout,cerr,clog,wcout}.write print{,ln}"
LOGGERS = "{spdlog,*{log,Log}*}.{trace,debug,info,warn,error,critical}"
