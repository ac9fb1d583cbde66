package com.example.parcels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class ShipmentTest {
  @Test
  void anEmptyBoxWeighsSomething() {
    assertEquals(150, new Shipment().weight());
  }

  @Test
  void itemsAddToTheWeight() {
    Shipment books = new Shipment().add(400).add(650);
    assertEquals(1_200, books.weight());
  }

  @Test
  void aWeightlessItemIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> new Shipment().add(0));
  }
}
