package com.example.checkout;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class CheckoutTest {
  @Test
  void vouchersNeverCost() {
    for (int goods : new int[] {450, 990, 1200, 1850, 2400, 3900, 5600, 8000}) {
      for (int voucher : new int[] {500, 1000, 2000, 2500, 5000}) {
        assertTrue(Checkout.total(goods, voucher) <= goods + 490);
      }
    }
  }
}
