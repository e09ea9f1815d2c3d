"""Groups of calls that several tables speak of."""

VERBS = "{get,post,put,patch,delete,head,options}"
PLAIN_REQUESTS = f"requests.{VERBS} requests.request urllib.request.urlopen"
BLOCKING_REQUESTS = f"{PLAIN_REQUESTS} requests.Session().{VERBS} httpx.{VERBS}"
REQUESTS = f"{BLOCKING_REQUESTS} {{httpx.Client,httpx.AsyncClient,aiohttp.ClientSession}}().{VERBS}"
SPAWNS = "subprocess.{run,call,check_call,check_output,Popen}"
SHELLS = "os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell"
CONNECTS = "{sqlite3,psycopg,psycopg2,pymysql,MySQLdb,mysql.connector,pyodbc}.connect"
