package com.example.checkout;

/** What a customer pays, in cents. */
public final class Checkout {
  public static int total(int goods, int voucher) {
    int rest = goods - discount(goods, voucher);
    return rest + postage(goods);
  }

  static int discount(int goods, int voucher) {
    if (goods < 1000) {
      return 0;
    }
    return Math.min(voucher, goods);
  }

  static int postage(int goods) {
    return goods < 5000 ? 490 : 0;
  }
}
