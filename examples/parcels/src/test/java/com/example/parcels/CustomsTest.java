package com.example.parcels;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class CustomsTest {
  @Test
  void onlyParcelsThatLeaveEuropeNeedAForm() {
    assertFalse(Zone.EUROPE.needsCustomsForm());
    assertTrue(Zone.WORLD.needsCustomsForm());
  }
}
