package com.example.parcels;

import java.util.ArrayList;
import java.util.List;

/** The ways in which a parcel can reach its recipient. */
public final class Delivery {
  private static final int HEAVY_GRAMS = 20_000;

  private Delivery() {}

  public static List<String> optionsFor(int grams) {
    List<String> options = new ArrayList<>();
    options.add("doorstep");
    if (grams < HEAVY_GRAMS) {
      options.add("post office");
      options.add("locker");
    }
    return options;
  }
}
