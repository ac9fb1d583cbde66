//! The JDK's methods whose results differ from run to run: clocks and unseeded randomness.
//! Each is listed with what a probe can do about it.

use crate::pool::MemberRef;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// A static method that the runtime has a stand-in for, by the stand-in's name.
    ClockMethod(String),
    NewDate,
    NewCalendar,
    /// A clock that is noted but not shifted.
    OtherClock,
    Random,
}

const TEMPORALS: [&str; 9] = [
    "LocalDate",
    "LocalTime",
    "LocalDateTime",
    "ZonedDateTime",
    "OffsetDateTime",
    "OffsetTime",
    "Year",
    "YearMonth",
    "MonthDay",
];

const ZONE: &str = "Ljava/time/ZoneId;";

const CALENDAR_PARAMETERS: [&str; 4] =
    ["", "Ljava/util/TimeZone;", "Ljava/util/Locale;", "Ljava/util/TimeZone;Ljava/util/Locale;"];

pub(super) fn classify(method: &MemberRef) -> Option<Source> {
    let (package, class) = method.owner.strip_prefix("java.")?.rsplit_once('.')?;
    let (parameters, _) = method.descriptor.strip_prefix('(')?.split_once(')')?;
    let name = method.name.as_str();
    let is_for_calendar = CALENDAR_PARAMETERS.contains(&parameters);
    Some(match (package, class, name, parameters) {
        ("lang", "System", "currentTimeMillis" | "nanoTime", "")
        | ("time", "Instant", "now", "")
        | ("time", "Clock", "systemUTC" | "systemDefaultZone" | "system", _) => {
            stand_in(class, name)
        }
        ("time", _, "now", "" | ZONE) if TEMPORALS.contains(&class) => stand_in(class, name),
        ("util", "Calendar" | "GregorianCalendar", "getInstance", _) if is_for_calendar => {
            stand_in("Calendar", name)
        }
        ("util", "Date", "<init>", "") => Source::NewDate,
        ("util", "GregorianCalendar", "<init>", _) if is_for_calendar => Source::NewCalendar,
        ("time", "Clock", "tickMillis" | "tickSeconds" | "tickMinutes", _)
        | ("time", "InstantSource", "system", _)
        | ("time.chrono", _, "now" | "dateNow", "" | ZONE) => Source::OtherClock,
        ("lang", "Math" | "StrictMath", "random", _)
        | ("util", "Random" | "SplittableRandom", "<init>", "")
        | ("util", "UUID", "randomUUID", _)
        | ("util", "Collections", "shuffle", "Ljava/util/List;")
        | ("util.concurrent", "ThreadLocalRandom", "current", _)
        | ("util.random", "RandomGeneratorFactory", "create", "")
        | (
            "security",
            "SecureRandom",
            "<init>" | "getInstance" | "getInstanceStrong" | "getSeed",
            _,
        ) => Source::Random,
        ("util.random", _, "getDefault" | "of", _) if class != "RandomGeneratorFactory" => {
            Source::Random
        }
        _ => return None,
    })
}

/// `LocalDate.now` has the stand-in `localDateNow`.
fn stand_in(class: &str, method: &str) -> Source {
    let ((class_initial, class), (method_initial, method)) =
        (class.split_at(1), method.split_at(1));
    let (class_initial, method_initial) =
        (class_initial.to_lowercase(), method_initial.to_uppercase());
    Source::ClockMethod(format!("{class_initial}{class}{method_initial}{method}"))
}
