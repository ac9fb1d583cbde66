//! The JDK's methods that a call with invented arguments must not reach unchecked.

use crate::pool::MemberRef;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Hazard {
    /// It writes, connects, starts, waits, exits, or changes a setting of the whole JVM.
    Always,
    /// It looks at the file or URL that is its first operand.
    Reads,
    /// It changes the files among its operands.
    Writes,
    /// It makes a temporary file or folder, inside any file among its operands.
    Temporary,
    /// It changes the system property that its first operand names.
    SetsProperty,
    /// It runs the member or class that is its first operand.
    Reflects,
    /// It changes a file if its receiver is one, which the name of its class does not tell.
    IfFile,
    /// It reads or writes at an offset in an object, for each object that a `long` follows.
    RawMemory,
    /// Its cost grows with its last operand, an `int`.
    Sized,
    /// Its first `int` is a number of digits, with whose square its cost grows.
    Digits,
}

/// No member of a class whose name starts so is called.
const FORBIDDEN: &str = "java.lang.Process \
    java.io.Console java.net.Socket java.net.ServerSocket \
    java.net.DatagramSocket java.net.MulticastSocket java.net.NetworkInterface java.net.http. \
    java.net.URLClassLoader java.nio.channels.Asynchronous java.nio.channels.Datagram \
    java.nio.channels.Socket java.nio.channels.ServerSocket java.nio.channels.Selector \
    java.nio.channels.spi. java.nio.file.spi. java.nio.file.SecureDirectoryStream java.rmi. \
    java.sql.DriverManager java.util.Timer java.util.prefs. java.util.logging.FileHandler \
    java.util.logging.SocketHandler java.util.concurrent.Executors \
    java.util.concurrent.ForkJoinPool java.util.concurrent.ThreadPoolExecutor \
    java.util.concurrent.ScheduledThreadPoolExecutor java.awt.Desktop java.awt.Robot \
    java.awt.print. java.lang.foreign. java.lang.Thread$Builder java.beans.XMLDecoder \
    java.beans.Statement java.beans.Expression javax.net. javax.print. javax.script. javax.tools. \
    javax.naming.Initial javax.naming.directory.Initial javax.naming.ldap.Initial \
    javax.management.remote. javax.imageio.stream.File com.sun.net. com.sun.tools. jdk.jshell. \
    sun.misc.Signal";

const FILE_CHANGES: &str = "delete deleteOnExit createNewFile mkdir mkdirs renameTo \
    setLastModified setReadOnly setWritable setReadable setExecutable";
const FILE_READS: &str = "exists isFile isDirectory isHidden canRead canWrite canExecute length \
    lastModified list listFiles getFreeSpace getTotalSpace getUsableSpace";
/// The other methods of `Files` are all refused.
const FILES_READS: &str = "exists notExists isDirectory isRegularFile isSymbolicLink isHidden \
    isReadable isWritable isExecutable size list walk walkFileTree find lines readAllBytes \
    readAllLines readString readAttributes getLastModifiedTime newBufferedReader \
    newDirectoryStream newInputStream";

pub(super) fn is_file(descriptor: &str) -> bool {
    matches!(descriptor, "Ljava/io/File;" | "Ljava/nio/file/Path;")
}

pub(super) fn classify(method: &MemberRef) -> Option<Hazard> {
    let (owner, name) = (method.owner.as_str(), method.name.as_str());
    let is_among = |names: &str| names.split_whitespace().any(|it| it == name);
    if !["java.", "javax.", "jdk.", "sun.", "com.sun."].iter().any(|it| owner.starts_with(it)) {
        let is_like_file = method.descriptor.ends_with(")Z");
        return (is_like_file && !method.descriptor.starts_with("(L") && is_among(FILE_CHANGES))
            .then_some(Hazard::IfFile);
    }
    if FORBIDDEN.split_whitespace().any(|it| owner.starts_with(it)) && !owner.ends_with("Exception")
    {
        return Some(Hazard::Always);
    }
    let (parameters, _) = crate::descriptor::split(&method.descriptor);
    let first = parameters.first().copied().unwrap_or_default();
    let takes_file = is_file(first);
    let takes_path = takes_file || first == "Ljava/lang/String;";
    let is_new = name == "<init>";
    let always = |is_hazard: bool| is_hazard.then_some(Hazard::Always);
    let writes = |names_file: bool| Some(if names_file { Hazard::Writes } else { Hazard::Always });
    match owner {
        "java.io.File" | "java.nio.file.Files" if name.starts_with("createTemp") => {
            Some(Hazard::Temporary)
        }
        "java.io.File" if is_among(FILE_CHANGES) => Some(Hazard::Writes),
        "java.io.FileOutputStream" | "java.io.FileWriter" | "java.io.RandomAccessFile" => {
            writes(takes_path).filter(|_| is_new)
        }
        "java.io.File" if is_among(FILE_READS) => Some(Hazard::Reads),
        "java.io.File" => always(name == "listRoots"),
        "java.nio.file.Files" if is_among(FILES_READS) => Some(Hazard::Reads),
        // A link could lead out of a temporary folder.
        "java.nio.file.Files" => {
            writes(parameters.iter().any(|it| is_file(it)) && !name.ends_with("Link"))
        }
        "java.nio.file.FileSystems" => always(name == "newFileSystem"),
        "java.nio.channels.FileChannel" => writes(true).filter(|_| name == "open"),
        "java.io.FileInputStream"
        | "java.io.FileReader"
        | "java.util.zip.ZipFile"
        | "java.util.jar.JarFile" => (is_new && takes_path).then_some(Hazard::Reads),
        "java.util.Scanner" => (is_new && takes_file).then_some(Hazard::Reads),
        "java.io.PrintStream" | "java.io.PrintWriter" | "java.util.Formatter" => {
            writes(true).filter(|_| is_new && takes_path)
        }
        "javax.xml.transform.stream.StreamResult" => always(is_new && takes_path),
        "javax.imageio.ImageIO" => always(parameters.contains(&"Ljava/io/File;")),
        "java.net.URL" => is_among("openConnection openStream getContent").then_some(Hazard::Reads),
        "java.net.InetAddress" => always(is_among(
            "getByName getAllByName getLocalHost getHostName getCanonicalHostName isReachable",
        )),
        "java.lang.System" if is_among("setProperty clearProperty") => Some(Hazard::SetsProperty),
        "java.lang.System" => always(is_among(
            "exit load loadLibrary setProperties setIn setOut setErr setSecurityManager gc",
        )),
        "java.lang.Runtime" => {
            always(is_among("exit halt exec load loadLibrary addShutdownHook gc"))
        }
        "java.lang.Thread" => always(is_among(
            "start startVirtualThread sleep join stop suspend interrupt setContextClassLoader \
             setDefaultUncaughtExceptionHandler",
        )),
        "sun.misc.Unsafe" if parameters.starts_with(&["Ljava/lang/Object;", "J"]) => {
            Some(Hazard::RawMemory)
        }
        // The others that start with a number take an address, or a size to allocate.
        "sun.misc.Unsafe" => always(first == "J" || name == "invokeCleaner"),
        "java.lang.Object" => always(name == "wait"),
        "java.util.concurrent.TimeUnit" => always(is_among("sleep timedWait timedJoin")),
        "java.util.concurrent.CompletableFuture" => always(name.ends_with("Async")),
        "java.util.Locale" | "java.util.TimeZone" => always(name == "setDefault"),
        "java.lang.reflect.Method" | "java.lang.reflect.Constructor" | "java.lang.Class" => {
            is_among("invoke newInstance").then_some(Hazard::Reflects)
        }
        "java.math.BigDecimal" | "java.math.BigInteger" | "java.math.MathContext" => {
            let is_costly = is_among(
                "pow shiftLeft shiftRight setBit clearBit flipBit setScale movePointLeft \
                 movePointRight scaleByPowerOfTen divide valueOf probablePrime",
            ) || is_new
                && (owner.ends_with("Context") || first == "Ljava/math/BigInteger;");
            (is_costly && parameters.contains(&"I")).then_some(Hazard::Digits)
        }
        _ => {
            let is_container = owner.starts_with("java.util.") && !owner.ends_with("Random")
                || owner.starts_with("java.io.")
                || owner.starts_with("java.lang.StringBu");
            let is_sized = (is_new && is_container && parameters.len() == 1)
                || is_among("copyOf repeat allocate allocateDirect ensureCapacity setLength");
            (is_sized && parameters.last() == Some(&"I")).then_some(Hazard::Sized)
        }
    }
}
