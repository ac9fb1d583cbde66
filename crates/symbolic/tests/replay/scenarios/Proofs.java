import java.util.function.IntSupplier;
import org.junit.Test;

/** A line that ends in "dead" has one branch that no run can take. All other branches can be taken. */
public class Proofs {
    @Test
    public void compiles() {}

    static class Main {
        int size;
        volatile int shared;
        Main next;

        int ranges(int a, long b, char c) {
            if (a > 10 && a < 5) return 1; // dead
            if (b * 2 == 7) return 2; // dead
            if (c < 0) return 3; // dead
            return 0;
        }

        int overflow(int a, double d) {
            if (a > 0 && a + 1 < 0) return 1;
            if (a < 0 && -a < 0) return 2;
            if (!(d < 1) && !(d >= 1)) return 3;
            return a != 0 && 100 / a == 0 ? 4 : 0;
        }

        int references(Object o, String s, int[] items) {
            if (o instanceof String && o == null) return 1; // dead
            if (s.isEmpty() && s.length() > 0) return 2; // dead
            if (items.length < 0) return 3; // dead
            return items == null ? 4 : 0; // dead
        }

        int fields(Main other, Runnable change) {
            if (size > 0 && size < 0) return 1; // dead
            if (shared > 0 && shared < 0) return 2;
            if (size == 1) {
                other.size = 2;
                if (size == 2) return 3;
            }
            if (next == null) {
                change.run();
                if (next != null) return 4;
            }
            if (size == 5) {
                synchronized (this) {
                    if (size == 6) return 5;
                }
            }
            return 0;
        }

        int calls(IntSupplier source, int[] a, int[] b) {
            if (source.getAsInt() > 0 && source.getAsInt() < 0) return 1;
            a[0] = 1;
            b[0] = 2;
            return a[0] == 2 ? 2 : 0;
        }

        int loops(int n, boolean flag) {
            int count = 0, late = 0;
            for (int i = 0; i < n; i++) {
                if (n <= i) return 1; // dead
                if (late == 7) return 2;
                for (int j = 0; j < i; j++) {
                    if (count == 1000) return 3;
                    count++;
                }
                late = i == 3 ? 7 : 0;
            }
            return flag && count == 10 ? 4 : 0;
        }

        int handlers(Runnable work, int n) {
            int stage = 0;
            try {
                work.run();
                stage = 1;
                work.run();
                stage = 2;
            } catch (RuntimeException failure) {
                if (stage == 1) return 1;
                if (failure == null) return 2; // dead
            }
            return stage == 0 ? 3 : 0;
        }

        int retries(Runnable work) {
            int failures = 0;
            while (true) {
                try {
                    work.run();
                    return failures == 3 ? 1 : 0;
                } catch (RuntimeException failure) {
                    failures++;
                }
            }
        }

        int switches(int n) {
            switch (n & 1) { // dead
                case 0: return 1;
                case 1: return 2;
                default: return 3;
            }
        }
    }
}
