"""Groups of calls that several tables speak of."""

REQUESTS = (
    "fetch node-fetch got axios axios{,.create()}.{get,post,put,patch,delete,request}"
    " http{,s}.{get,request}"
)
FILES = "fs{,.promises,/promises,-extra}"
SHELLS = "child_process.exec{,Sync}"
SPAWNS = "child_process.{spawn,execFile}{,Sync}"
