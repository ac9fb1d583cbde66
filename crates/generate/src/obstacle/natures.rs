//! Sorts the calls that leave the project by how far a test can steer them.

use mendel_bytecode::{MemberRef, reaches_outside};

use crate::catalogue::is_of_jdk;

/// What a call is to a test, from harmless to out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nature {
    /// It only stores, copies or spells out values, so the cause lies with those.
    Plumbing,
    /// It gives a default of the JVM, which mostly just accompanies what the test passes.
    Setting,
    Computation,
    /// It is made so that no input can be found from its result.
    OneWay,
    /// Its result comes from outside the program.
    Environment,
}

const PLUMBING: &str = "java.lang.StringBu java.lang.AbstractStringBuilder java.lang.CharSequence \
    java.lang.Appendable java.lang.Iterable java.lang.Object java.lang.Enum java.lang.Number \
    java.lang.Comparable java.lang.ThreadLocal java.lang.ref. java.lang.reflect.Array java.lang.reflect.Modifier \
    java.io. java.nio.Buffer java.nio.ByteBuffer java.nio.CharBuffer java.nio.file.Path [";
/// The rest of `java.util` holds values.
const COMPUTING_UTILITIES: &str = "regex. zip. jar. logging. Calendar GregorianCalendar Date TimeZone \
    SimpleTimeZone Locale Currency UUID Scanner StringTokenizer ResourceBundle Base64$Decoder \
    Random SplittableRandom random. concurrent.ThreadLocalRandom";
const CONVERSIONS: &str = "getBytes toCharArray getChars valueOf toString format formatted join \
    intern arraycopy getClass clone <init> subSequence copyValueOf chars";

pub(super) fn nature(callee: &MemberRef) -> Nature {
    let (owner, name) = (&*callee.owner, &*callee.name);
    let is_under =
        |prefixes: &str, class: &str| prefixes.split_whitespace().any(|it| class.starts_with(it));
    match (owner, name) {
        (_, "getDefault" | "defaultCharset" | "systemDefault" | "lineSeparator")
            if is_of_jdk(owner) =>
        {
            Nature::Setting
        }
        ("java.util.Calendar", "getInstance") | ("java.util.GregorianCalendar", "<init>") => {
            Nature::Setting
        }
        (
            "java.lang.System",
            "getProperty" | "getProperties" | "getenv" | "console" | "getSecurityManager",
        )
        | ("java.lang.Boolean", "getBoolean")
        | ("java.lang.Integer", "getInteger")
        | ("java.lang.Long", "getLong")
        | ("java.lang.Class", "getResource" | "getResourceAsStream")
        | ("java.lang.Runtime" | "java.lang.ClassLoader" | "java.util.ServiceLoader", _) => {
            Nature::Environment
        }
        ("java.lang.reflect.Method" | "java.lang.reflect.Constructor" | "java.lang.Class", _) => {
            Nature::Computation
        }
        _ if reaches_outside(callee) => Nature::Environment,
        _ if is_under(
            "java.security.MessageDigest java.security.Signature javax.crypto. java.util.zip.CRC java.util.zip.Adler",
            owner,
        ) =>
        {
            Nature::OneWay
        }
        _ if !is_of_jdk(owner) && !owner.starts_with('[') => Nature::Computation,
        _ if is_under(PLUMBING, owner)
            || owner.ends_with("Exception")
            || owner.ends_with("Throwable") =>
        {
            Nature::Plumbing
        }
        _ if owner
            .strip_prefix("java.util.")
            .is_some_and(|it| !is_under(COMPUTING_UTILITIES, it)) =>
        {
            Nature::Plumbing
        }
        _ if owner.starts_with("java.lang.")
            && CONVERSIONS.split_whitespace().any(|it| it == name) =>
        {
            Nature::Plumbing
        }
        _ => Nature::Computation,
    }
}
