package io.slidelog.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class IpTest {
    private static final Pattern DOTTED = Pattern.compile("(?=.{0,15}$)[0-9]+(\\.[0-9]+){3}");

    /** Besides digits and dots, their neighbours and characters that end in the same bits. */
    private static final String NOISE = "0123456789../-,;>?aeN \u012e\u0131\u0661";

    /** The plain way to read an address; null if it is none. */
    private static Long plainly(String text) {
        if (!DOTTED.matcher(text).matches()) {
            return null;
        }
        long[] numbers =
                Arrays.stream(text.split("\\.")).mapToLong(Long::parseLong).toArray();
        return Arrays.stream(numbers).anyMatch(number -> number > 255)
                ? null
                : Arrays.stream(numbers).reduce(0, (value, number) -> value << 8 | number);
    }

    @Test
    void anAddressAndItsMisspellingsAreReadAsAPlainParserReadsThem() {
        SplittableRandom random = new SplittableRandom(1);
        int addresses = 0;
        for (int i = 0; i < 200_000; i++) {
            StringBuilder text = new StringBuilder();
            for (int part = 0; part < 4; part++) {
                text.append(part == 0 ? "" : ".").append(random.nextInt(random.nextBoolean() ? 270 : 12));
            }
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                String noise = String.valueOf(NOISE.charAt(random.nextInt(NOISE.length())));
                text.replace(at, at + random.nextInt(2), random.nextBoolean() ? noise : "");
            }
            Ip read = Ip.ofBare(text.toString());
            assertEquals(plainly(text.toString()), read == null ? null : read.key(56), text::toString);
            addresses += read == null ? 0 : 1;
        }
        assertThat(addresses).isBetween(50_000, 150_000);
    }
}
