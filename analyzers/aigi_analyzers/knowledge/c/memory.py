"""The calls that write to buffers, and those that take and release memory and handles."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.memory import Memory

_RELEASES = {
    "free": "malloc calloc strdup strndup aligned_alloc",
    "delete": "new",
    "delete[]": "new[]",
    "fclose": "fopen tmpfile",
    "pclose": "popen",
    "closedir": "opendir",
    "close": "open creat socket accept",
    "sqlite3_free": "sqlite3_mprintf",
    "PQclear": "PQexec PQexecParams",
    "PQfinish": "PQconnectdb",
    "mysql_free_result": "mysql_store_result",
    "curl_easy_cleanup": "curl_easy_init",
    "EVP_MD_CTX_free": "EVP_MD_CTX_new",
    "EVP_CIPHER_CTX_free": "EVP_CIPHER_CTX_new",
}

MEMORY = Memory(
    copies=Patterns("strcpy stpcpy strcat wcscpy wcscat sprintf vsprintf"),
    line_reads=Patterns("gets"),
    lengths={
        1: Patterns("snprintf vsnprintf fgets cin.getline"),
        2: Patterns("mem{cpy,move,set} str{n,l}{cpy,cat} {,f}read recv recvfrom"),
    },
    measures=Patterns("strlen strnlen snprintf vsnprintf"),
    finders=Patterns("str{tok,tok_r,chr,rchr,str,pbrk}"),
    formats={
        0: Patterns("printf scanf"),
        1: Patterns("fprintf dprintf sprintf asprintf syslog fscanf sscanf"),
        2: Patterns("snprintf"),
    },
    byte_allocators=Patterns("malloc alloca"),
    released_by={made: release for release, names in _RELEASES.items() for made in names.split()},
    borrowers=Patterns(
        """str{len,nlen,cpy,ncpy,lcpy,cat,ncat,lcat,cmp,ncmp,casecmp,dup,ndup,spn,cspn} ato{i,l,f}
        mem{cpy,move,set,cmp} {,f,s,sn,d}printf {,f,s}scanf puts f{puts,putc,gets,getc,read,write}
        f{seek,tell,eof,error,flush,stat} getc putc rewind qsort sort fill {cout,cerr}.write %*
        read write recv send bind listen connect setsockopt lseek readdir string
        PQ{status,resultStatus,ntuples,nfields,errorMessage,exec,execParams} mysql_num_{rows,fields}
        curl_easy_{setopt,perform,getinfo} EVP_{Digest,Encrypt,Decrypt}*"""
    ),
    entry="main",
)
