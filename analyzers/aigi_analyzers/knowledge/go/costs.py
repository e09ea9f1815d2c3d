"""What library calls cost in time and resources."""

from aigi_analyzers.knowledge.go.calls import DATABASES, FILES, HTTP, REQUESTS
from aigi_analyzers.knowledge.go.operations import OPERATIONS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.costs import Costs

COSTS = Costs(
    operations=OPERATIONS,
    containers={
        "list": Patterns("append strings.{Split,Fields} slices.{Clone,Collect,Sorted}"),
        "text": Patterns("string strings.{Join,To*,Trim*,Replace*}"),
    },
    container_types={"array": "list", "map": "map", "string": "text"},
    sorts=Patterns("sort.{Ints,Strings,Float64s,Slice,SliceStable,Sort,Stable} slices.Sort*"),
    requests=Patterns(REQUESTS),
    needs_timeout=Patterns(f"{HTTP}{{,.DefaultClient}}.{{Get,Head,Post,PostForm}}"),
    queries=Patterns(
        f"{DATABASES}.{{Query,QueryRow,Exec}}{{,Context}} {DATABASES}.{{First,Find,Create,Save}}"
    ),
    handles=Patterns(
        f"os.{{Open,OpenFile,Create,CreateTemp}} net.Dial{{,Timeout}} {REQUESTS}"
        f" {DATABASES}.Query{{,x}}{{,Context}}"
    ),
    releases=frozenset({"Close", "Unlock", "RUnlock"}),
    handle_parts=frozenset({"Body"}),
    borrowers=Patterns(
        "{io,io/ioutil,ioutil}.{ReadAll,ReadFull,Copy,CopyN} bufio.New{Scanner,Reader,Writer}"
        " {encoding/,}{json,xml,csv,gob}.New* fmt.Fscan*"
    ),
    routes=Patterns("*.{HandleFunc,GET,POST,PUT,PATCH,DELETE,Get,Post,Put,Patch,Delete}"),
    sleeps=Patterns("time.{Sleep,After}"),
    file_reads=Patterns(f"{FILES}.ReadFile"),
    file_writes=Patterns(f"{FILES}.WriteFile"),
)
