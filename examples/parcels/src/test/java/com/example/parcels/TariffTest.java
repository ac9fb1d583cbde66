package com.example.parcels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TariffTest {
  private final Tariff tariff = new Tariff();

  @ParameterizedTest
  @CsvSource({
    "800,  DOMESTIC, 490",
    "1001, DOMESTIC, 980",
    "2500, EUROPE,   2670",
    "2000, WORLD,    2980",
  })
  void postageIsPerStartedKilo(int grams, Zone zone, int cents) {
    assertEquals(cents, tariff.postage(grams, zone));
  }

  @Test
  void insuranceHasAMinimum() {
    assertEquals(250, tariff.insurance(2_000));
  }

  @Test
  void insuranceIsOnePercentOfAHighValue() {
    assertEquals(900, tariff.insurance(90_000));
  }
}
