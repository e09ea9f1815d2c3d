"""Groups of names that several tables speak of."""

LISTS = "vector stack valarray"
QUEUES = "queue deque list forward_list"
SETS = "set multiset unordered_set unordered_multiset"
MAPS = "map multimap unordered_map unordered_multimap"
TEXTS = "string wstring string_view stringstream istringstream ostringstream"
NUMBERS = """int long short float double unsigned size_t ssize_t ptrdiff_t int16_t int32_t int64_t
    uint16_t uint32_t uint64_t"""
