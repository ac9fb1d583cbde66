package com.example.parcels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class DeliveryTest {
  @Test
  void aLightParcelCanBeCollected() {
    assertEquals(Arrays.asList("doorstep", "post office"), Delivery.optionsFor(500));
  }

  @Test
  void aHeavyParcelIsAlwaysBrought() {
    assertEquals(Arrays.asList("doorstep"), Delivery.optionsFor(25_000));
  }
}
