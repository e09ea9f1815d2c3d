"""What Java's values do."""

from math import inf, pi

from aigi_analyzers.knowledge.tables.semantics import Semantics, alike, pairs

_WHOLE = "int long short byte char Integer Long Character"

SEMANTICS = Semantics(
    implies_receiver=True,
    cases_fall_through=True,
    zeros={**alike(0, "int long short byte char"), **alike(0.0, "float double"), "boolean": False},
    fractions=frozenset({"float", "double"}),
    functions=pairs("""
        array:zeros double:number float:number ArrayList:list LinkedList:list Stack:list Vector:list
        HashMap:map LinkedHashMap:map ConcurrentHashMap:map HashSet:set LinkedHashSet:set
        Arrays.asList:first Arrays.stream:first Stream.of:list_of Arguments.of:tuple_of
        Arguments.arguments:tuple_of arguments:tuple_of Collections.emptyList:list
        Collections.singletonList:list_of Collections.unmodifiableList:first List.copyOf:copy
        Collections.sort:.sort Collections.reverse:.reverse Collections.swap:scramble
        Arrays.sort:.sort Arrays.fill:scramble Arrays.equals:equals Objects.equals:equals
        Objects.requireNonNull:first Math.abs:abs Math.min:min Math.max:max Math.floor:floor
        Math.ceil:ceiling Math.sqrt:root Integer.parseInt:integer Long.parseLong:integer
        Integer.valueOf:integer Double.parseDouble:number Integer.toString:text
        Character.isDigit:is_digit Character.isLetter:is_letter Character.isLetterOrDigit:is_word
        Character.isWhitespace:is_space Character.isUpperCase:is_upper System.exit:exit
        Character.isLowerCase:is_lower Character.toUpperCase:to_upper
        Character.toLowerCase:to_lower StringBuilder:empty_text Optional.of:list_of
        Optional.ofNullable:present Optional.empty:list"""),
    methods=pairs("""
        add addAll:extend addLast:append offer:append push:append pop poll:shift removeFirst:shift
        removeLast:pop getFirst:head getLast:tail get getOrDefault:get set:put put clear
        putIfAbsent:setdefault remove:discard contains:has containsKey:has indexOf:position
        keySet:keys values size:length length isEmpty:is_empty equals charAt:item substring:slice
        subList:slice toCharArray:characters chars:characters toLowerCase:lower toUpperCase:upper
        trim:strip strip startsWith:startswith endsWith:endswith replace stream:same toList:same
        collect:same clone:copy sort forEach:visit map:apply mapToInt:apply mapToDouble:apply
        filter:keep anyMatch:any allMatch:all sum count:length intValue:same
        entrySet:entries getKey:head getValue:tail isPresent:any orElse:head_or orElseThrow:head
        toString:text append:extend"""),
    special=pairs("text:toString exit:close"),
    types={
        **alike(("int",), _WHOLE),
        **alike(("float",), "double float Double"),
        **alike(("bool",), "boolean Boolean"),
        **alike(("list",), "array List Collection"),
        "String": ("str",),
        "Map": ("map",),
        "Set": ("set",),
    },
    calls_back=frozenset({"Thread"}),
    error_parents=pairs("""
        NumberFormatException:IllegalArgumentException IllegalArgumentException:RuntimeException
        IllegalStateException:RuntimeException ArithmeticException:RuntimeException
        NullPointerException:RuntimeException IndexOutOfBoundsException:RuntimeException
        UnsupportedOperationException:RuntimeException NoSuchElementException:RuntimeException
        FileNotFoundException:IOException RuntimeException:Exception Exception:Throwable
        *:Exception"""),
    errors=pairs("""
        index:IndexOutOfBoundsException zero:ArithmeticException value:NumberFormatException
        assertion:AssertionError exit:Error"""),
    constants={
        "Integer.MAX_VALUE": 2**31 - 1,
        "Integer.MIN_VALUE": -(2**31),
        "Long.MAX_VALUE": 2**63 - 1,
        "Double.MAX_VALUE": inf,
        "Math.PI": pi,
    },
)
