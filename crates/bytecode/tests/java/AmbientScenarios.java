import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

public class AmbientScenarios {
  static class Stamp extends Date {}

  static void see(long[] millis) {}

  static void clocks() {
    LongSupplier system = System::currentTimeMillis;
    Supplier<Instant> instant = Instant::now;
    Supplier<Date> date = Date::new;
    long[] millis = {
      System.currentTimeMillis(),
      new Date().getTime(),
      new Stamp().getTime(),
      new GregorianCalendar().getTimeInMillis(),
      new GregorianCalendar(TimeZone.getDefault(), Locale.ROOT).getTimeInMillis(),
      Calendar.getInstance(Locale.ROOT).getTimeInMillis(),
      Instant.now().toEpochMilli(),
      ZonedDateTime.now().toInstant().toEpochMilli(),
      LocalDate.now(ZoneOffset.UTC).toEpochDay() * 86_400_000,
      Clock.systemUTC().millis(),
      system.getAsLong(),
      instant.get().toEpochMilli(),
      date.get().getTime()
    };
    see(millis); // watch clocks
  }

  static void fixed() {
    new Date(0);
    new GregorianCalendar(2000, 1, 1);
    LocalDate.now(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    Collections.shuffle(Arrays.asList(1, 2), new Random(1));
  }

  static void random() {
    new Random();
  }

  static void secureRandom() {
    new SecureRandom();
  }

  static void shuffle() {
    Collections.shuffle(Arrays.asList(1, 2));
  }

  static void reference() {
    Supplier<UUID> ids = UUID::randomUUID;
    ids.get();
  }
}
