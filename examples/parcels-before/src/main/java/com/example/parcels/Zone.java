package com.example.parcels;

/** How far a parcel travels. */
public enum Zone {
  DOMESTIC,
  EUROPE,
  WORLD;

  public boolean needsCustomsForm() {
    return this == WORLD;
  }
}
