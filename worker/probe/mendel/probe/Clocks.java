package mendel.probe;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Stands in for the JDK's clocks: notes each reading and shifts it.
 *
 * <p>A stand-in is named after the class and the method that it replaces. Without a shift it calls
 * exactly that method, so a test that mocks the method still sees its mock.
 */
public final class Clocks {
  private static volatile long shiftMillis;
  private static volatile long stepMillis;
  private static volatile boolean wasRead;

  private Clocks() {}

  static void shiftBy(long millis) {
    shiftMillis = millis;
  }

  /** Moves the clocks on at once, and from now on by a step at each reading. */
  public static void hurry(long leapMillis, long step) {
    shiftMillis += leapMillis;
    stepMillis = step;
  }

  public static boolean drain() {
    boolean result = wasRead;
    wasRead = false;
    return result;
  }

  /** Notes a reading, and returns the shift in milliseconds. */
  public static long read() {
    if (!wasRead && !Muting.isMuted()) {
      wasRead = true;
    }
    return stepMillis == 0 ? shiftMillis : (shiftMillis += stepMillis);
  }

  /** Shifts a calendar that was just constructed. A subclass is not ready for calls by then. */
  public static void constructed(Object calendar) {
    if (calendar.getClass() == GregorianCalendar.class) {
      shifted((Calendar) calendar);
    } else {
      read();
    }
  }

  public static long systemCurrentTimeMillis() {
    return System.currentTimeMillis() + read();
  }

  public static long systemNanoTime() {
    return System.nanoTime() + read() * 1_000_000;
  }

  public static Date dateNew() {
    return new Date(systemCurrentTimeMillis());
  }

  public static Calendar calendarGetInstance() {
    return shifted(Calendar.getInstance());
  }

  public static Calendar calendarGetInstance(TimeZone zone) {
    return shifted(Calendar.getInstance(zone));
  }

  public static Calendar calendarGetInstance(Locale locale) {
    return shifted(Calendar.getInstance(locale));
  }

  public static Calendar calendarGetInstance(TimeZone zone, Locale locale) {
    return shifted(Calendar.getInstance(zone, locale));
  }

  public static Clock clockSystemUTC() {
    return shifted(Clock.systemUTC());
  }

  public static Clock clockSystemDefaultZone() {
    return shifted(Clock.systemDefaultZone());
  }

  public static Clock clockSystem(ZoneId zone) {
    return shifted(Clock.system(zone));
  }

  public static Instant instantNow() {
    return read() == 0 ? Instant.now() : Instant.now(clockSystemUTC());
  }

  public static LocalDate localDateNow() {
    return read() == 0 ? LocalDate.now() : LocalDate.now(clockSystemDefaultZone());
  }

  public static LocalDate localDateNow(ZoneId zone) {
    return read() == 0 ? LocalDate.now(zone) : LocalDate.now(clockSystem(zone));
  }

  public static LocalTime localTimeNow() {
    return read() == 0 ? LocalTime.now() : LocalTime.now(clockSystemDefaultZone());
  }

  public static LocalTime localTimeNow(ZoneId zone) {
    return read() == 0 ? LocalTime.now(zone) : LocalTime.now(clockSystem(zone));
  }

  public static LocalDateTime localDateTimeNow() {
    return read() == 0 ? LocalDateTime.now() : LocalDateTime.now(clockSystemDefaultZone());
  }

  public static LocalDateTime localDateTimeNow(ZoneId zone) {
    return read() == 0 ? LocalDateTime.now(zone) : LocalDateTime.now(clockSystem(zone));
  }

  public static ZonedDateTime zonedDateTimeNow() {
    return read() == 0 ? ZonedDateTime.now() : ZonedDateTime.now(clockSystemDefaultZone());
  }

  public static ZonedDateTime zonedDateTimeNow(ZoneId zone) {
    return read() == 0 ? ZonedDateTime.now(zone) : ZonedDateTime.now(clockSystem(zone));
  }

  public static OffsetDateTime offsetDateTimeNow() {
    return read() == 0 ? OffsetDateTime.now() : OffsetDateTime.now(clockSystemDefaultZone());
  }

  public static OffsetDateTime offsetDateTimeNow(ZoneId zone) {
    return read() == 0 ? OffsetDateTime.now(zone) : OffsetDateTime.now(clockSystem(zone));
  }

  public static OffsetTime offsetTimeNow() {
    return read() == 0 ? OffsetTime.now() : OffsetTime.now(clockSystemDefaultZone());
  }

  public static OffsetTime offsetTimeNow(ZoneId zone) {
    return read() == 0 ? OffsetTime.now(zone) : OffsetTime.now(clockSystem(zone));
  }

  public static Year yearNow() {
    return read() == 0 ? Year.now() : Year.now(clockSystemDefaultZone());
  }

  public static Year yearNow(ZoneId zone) {
    return read() == 0 ? Year.now(zone) : Year.now(clockSystem(zone));
  }

  public static YearMonth yearMonthNow() {
    return read() == 0 ? YearMonth.now() : YearMonth.now(clockSystemDefaultZone());
  }

  public static YearMonth yearMonthNow(ZoneId zone) {
    return read() == 0 ? YearMonth.now(zone) : YearMonth.now(clockSystem(zone));
  }

  public static MonthDay monthDayNow() {
    return read() == 0 ? MonthDay.now() : MonthDay.now(clockSystemDefaultZone());
  }

  public static MonthDay monthDayNow(ZoneId zone) {
    return read() == 0 ? MonthDay.now(zone) : MonthDay.now(clockSystem(zone));
  }

  private static Clock shifted(Clock clock) {
    long shift = read();
    return shift == 0 ? clock : Clock.offset(clock, Duration.ofMillis(shift));
  }

  private static Calendar shifted(Calendar calendar) {
    long shift = read();
    if (shift != 0) {
      calendar.setTimeInMillis(calendar.getTimeInMillis() + shift);
    }
    return calendar;
  }
}
