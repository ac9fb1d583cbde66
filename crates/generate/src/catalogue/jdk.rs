//! The only members of the JDK that a generated test calls itself. The JDK has no guard, so
//! whatever is listed here must be harmless with any argument.

/// A class, and its constructors, factories or constants as `name(parameter,parameter)`.
/// A star stands for all constants of an enum.
const MAKERS: &str = "
java.lang.Object <init>()
java.lang.StringBuilder <init>() <init>(java.lang.String)
java.lang.StringBuffer <init>() <init>(java.lang.String)
java.lang.RuntimeException <init>(java.lang.String)
java.io.IOException <init>(java.lang.String)
java.io.StringReader <init>(java.lang.String)
java.io.BufferedReader <init>(java.io.Reader)
java.io.StringWriter <init>()
java.io.PrintWriter <init>(java.io.Writer)
java.io.PrintStream <init>(java.io.OutputStream)
java.io.ByteArrayInputStream <init>(byte[])
java.io.ByteArrayOutputStream <init>()
java.io.DataInputStream <init>(java.io.InputStream)
java.io.DataOutputStream <init>(java.io.OutputStream)
java.io.ObjectOutputStream <init>(java.io.OutputStream)
java.io.BufferedInputStream <init>(java.io.InputStream)
java.io.PushbackReader <init>(java.io.Reader)
java.io.File <init>(java.lang.String)
java.nio.file.Paths get(java.lang.String,java.lang.String[])
java.nio.ByteBuffer wrap(byte[]) asCharBuffer() asShortBuffer() asIntBuffer() asLongBuffer() asReadOnlyBuffer()
java.nio.ShortBuffer wrap(short[])
java.nio.IntBuffer wrap(int[])
java.nio.LongBuffer wrap(long[])
java.nio.DoubleBuffer wrap(double[])
java.nio.channels.Channels newChannel(java.io.InputStream) newChannel(java.io.OutputStream)
java.nio.charset.Charset newEncoder() newDecoder()
java.nio.charset.CodingErrorAction REPORT REPLACE
java.nio.CharBuffer wrap(char[])
java.nio.ByteOrder BIG_ENDIAN LITTLE_ENDIAN
java.nio.charset.StandardCharsets UTF_8 US_ASCII ISO_8859_1 UTF_16
java.math.BigInteger valueOf(long) <init>(java.lang.String)
java.math.BigDecimal valueOf(long) valueOf(double)
java.math.MathContext DECIMAL32
java.net.URI create(java.lang.String)
java.text.ParsePosition <init>(int)
java.text.FieldPosition <init>(int)
java.text.SimpleDateFormat <init>(java.lang.String,java.util.Locale)
java.text.NumberFormat getInstance(java.util.Locale)
java.sql.Timestamp <init>(long)
java.sql.Date <init>(long)
java.time.Duration ofMillis(long) ofDays(long) ofSeconds(long,long)
java.time.Period of(int,int,int)
java.time.Year of(int)
java.time.YearMonth of(int,int)
java.time.MonthDay of(int,int)
java.time.DayOfWeek *
java.time.Month *
java.time.chrono.IsoEra *
java.time.chrono.IsoChronology INSTANCE
java.time.temporal.ChronoField *
java.time.temporal.ChronoUnit *
java.time.temporal.IsoFields QUARTER_OF_YEAR WEEK_BASED_YEAR WEEK_OF_WEEK_BASED_YEAR QUARTER_YEARS
java.time.temporal.TemporalQueries chronology() precision() zone() localDate()
java.time.format.DateTimeFormatter ISO_LOCAL_DATE ISO_DATE_TIME ofPattern(java.lang.String,java.util.Locale)
java.time.Instant ofEpochMilli(long)
java.time.LocalDate of(int,int,int) ofEpochDay(long)
java.time.LocalTime of(int,int)
java.time.LocalDateTime of(java.time.LocalDate,java.time.LocalTime)
java.time.ZonedDateTime ofInstant(java.time.Instant,java.time.ZoneId)
java.time.OffsetDateTime ofInstant(java.time.Instant,java.time.ZoneId)
java.time.ZoneOffset UTC ofHours(int)
java.time.Clock fixed(java.time.Instant,java.time.ZoneId)
java.util.Arrays asList(java.lang.Object[])
java.util.ArrayList <init>() <init>(java.util.Collection)
java.util.LinkedList <init>(java.util.Collection)
java.util.ArrayDeque <init>(java.util.Collection)
java.util.Stack <init>()
java.util.LinkedHashSet <init>(java.util.Collection)
java.util.TreeSet <init>(java.util.Collection)
java.util.LinkedHashMap <init>()
java.util.TreeMap <init>()
java.util.concurrent.ConcurrentHashMap <init>()
java.util.Properties <init>()
java.util.Currency getInstance(java.util.Locale)
java.util.Collections singletonMap(java.lang.Object,java.lang.Object) reverseOrder() enumeration(java.util.Collection)
java.util.AbstractMap$SimpleEntry <init>(java.lang.Object,java.lang.Object)
java.util.List iterator() listIterator()
java.util.Collection stream()
java.util.Comparator naturalOrder()
java.util.stream.IntStream of(int[])
java.util.Scanner <init>(java.lang.String)
java.util.Optional empty() of(java.lang.Object)
java.util.BitSet valueOf(long[])
java.util.Date <init>(long)
java.util.GregorianCalendar <init>(int,int,int)
java.util.TimeZone getTimeZone(java.lang.String)
java.util.Locale US GERMANY ROOT
java.util.Random <init>(long)
java.util.UUID <init>(long,long)
java.util.regex.Pattern compile(java.lang.String) matcher(java.lang.CharSequence)
java.util.concurrent.atomic.AtomicBoolean <init>(boolean)
java.util.concurrent.atomic.AtomicReference <init>(java.lang.Object)
java.util.concurrent.CompletableFuture completedFuture(java.lang.Object)
java.util.concurrent.atomic.AtomicInteger <init>(int)
java.util.concurrent.atomic.AtomicLong <init>(long)
";

/// A class, and the methods that are called on it and its subtypes.
const METHODS: &str = "
java.lang.Object equals hashCode toString
java.lang.Comparable compareTo
java.lang.Iterable iterator
java.lang.Throwable getMessage
java.util.Iterator hasNext next remove
java.util.ListIterator hasPrevious previous nextIndex previousIndex set add
java.util.Enumeration hasMoreElements nextElement
java.util.Collection add addAll remove removeAll retainAll contains containsAll size isEmpty clear toArray
java.util.List get set indexOf lastIndexOf listIterator subList
java.util.Queue offer poll peek
java.util.SortedSet first last headSet tailSet subSet
java.util.Map put putAll get remove containsKey containsValue size isEmpty clear keySet values entrySet
java.util.SortedMap firstKey lastKey headMap tailMap subMap
java.util.Map$Entry getKey getValue setValue
java.util.Properties setProperty
java.util.Comparator compare
java.util.Optional isPresent
java.util.Date getTime
java.util.function.Function apply
java.util.function.Predicate test
java.util.function.Supplier get
java.util.stream.Stream toArray
java.io.Reader read close
java.io.InputStream read available close
java.io.Writer write flush close
java.io.OutputStream write flush close
java.io.ByteArrayOutputStream toByteArray
java.nio.Buffer remaining
java.lang.CharSequence length
java.lang.Number doubleValue
java.lang.Runnable run
java.util.BitSet cardinality
";

fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().filter_map(|line| line.split_once(' '))
}

pub(crate) fn classes() -> impl Iterator<Item = &'static str> {
    let simple = ["java.lang.String", "java.lang.Integer", "java.lang.Long", "java.lang.Double"];
    let others = ["java.lang.Boolean", "java.lang.Character", "java.lang.Class"];
    rows(MAKERS).chain(rows(METHODS)).map(|(class, _)| class).chain(simple).chain(others)
}

/// Each maker's class, name and parameter types.
pub(super) fn makers() -> impl Iterator<Item = (&'static str, &'static str, Vec<&'static str>)> {
    rows(MAKERS).flat_map(|(class, members)| {
        members.split(' ').map(move |member| {
            let mut parts = member.split(['(', ',', ')']).filter(|part| !part.is_empty());
            (class, parts.next().unwrap_or_default(), parts.collect())
        })
    })
}

/// The classes through which a method of this name may be called.
pub(super) fn callable_through(method: &str) -> impl Iterator<Item = &'static str> {
    rows(METHODS).filter(move |(_, names)| names.split(' ').any(|it| it == method)).map(|row| row.0)
}

pub(crate) fn is_of_jdk(class: &str) -> bool {
    ["java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml.", "org.ietf."]
        .iter()
        .any(|start| class.starts_with(start))
}
