package com.example.parcels;

import java.util.ArrayList;
import java.util.List;

/** Items that are packed in one box. */
public final class Shipment {
  private static final int BOX_GRAMS = 150;

  private final List<Integer> itemGrams = new ArrayList<>();

  public Shipment add(int grams) {
    if (grams <= 0) {
      throw new IllegalArgumentException("An item must weigh something: " + grams);
    }
    itemGrams.add(grams);
    return this;
  }

  public int totalGrams() {
    int total = BOX_GRAMS;
    for (int grams : itemGrams) {
      total += grams;
    }
    return total;
  }
}
