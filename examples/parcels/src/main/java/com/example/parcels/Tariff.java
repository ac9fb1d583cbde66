package com.example.parcels;

import com.example.parcels.routing.Zone;

/** Prices, in cents. */
public final class Tariff {
  public int postage(int grams, Zone zone) {
    int startedKilos = (grams + 999) / 1000;
    return startedKilos * perKilo(zone);
  }

  public int insurance(int valueInCents) {
    return Math.max(300, valueInCents / 100);
  }

  private static int perKilo(Zone zone) {
    switch (zone) {
      case DOMESTIC:
        return 490;
      case EUROPE:
        return 890;
      default:
        return 1690;
    }
  }
}
