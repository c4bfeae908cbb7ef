package io.slidelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
    private static long key(String literal) throws UnknownHostException {
        return Keys.of(InetAddress.getByName(literal));
    }

    private static long key(String literal, int prefix) throws UnknownHostException {
        return Keys.of(InetAddress.getByName(literal), prefix);
    }

    @Test
    void anIpv4AddressIsItsUnsignedValueWhateverThePrefix() throws Exception {
        assertThat(key("203.0.113.7")).isEqualTo(0xcb007107L).isEqualTo(key("203.0.113.7", 8));
        assertThat(key("255.255.255.255")).isEqualTo(0xffffffffL);
    }

    @Test
    void anIpv6AddressCountsByItsPrefix() throws Exception {
        assertThat(key("2001:db8:0:100::1"))
                .isEqualTo(key("2001:db8:0:1ff:ffff::9"))
                .isNotEqualTo(key("2001:db8:0:200::1"));
        assertThat(key("2001:db8:0:100::1", 64))
                .isEqualTo(key("2001:db8:0:100::2", 64))
                .isNotEqualTo(key("2001:db8:0:101::1", 64));
        assertThat(key("2001:db8::", 1)).isEqualTo(key("7fff::", 1)).isNotEqualTo(key("8000::", 1));
    }

    @Test
    void aMappedAddressIsItsIpv4Address() throws Exception {
        byte[] mapped = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, (byte) 203, 0, 113, 7};
        assertThat(Keys.of(Inet6Address.getByAddress(null, mapped, 0))).isEqualTo(key("203.0.113.7"));
    }

    @ParameterizedTest
    @CsvSource({
        "64:ff9b::c633:6401, 198.51.100.1",
        "64:ff9b::c633:6402, 198.51.100.2",
        "64:ff9b:1::c633:6401, 198.51.100.1",
        "64:ff9b:1:fffe:0:5:c633:6400, 198.51.100.0",
        "::ffff:0:c633:6401, 198.51.100.1",
        "::c633:6401, 198.51.100.1",
        "2001:0:4136:e378:8000:63bf:3fff:fdd2, 192.0.2.45"
    })
    void aTranslatedClientHasTheKeyOfItsIpv4Address(String translated, String client) throws Exception {
        assertThat(key(translated)).isEqualTo(key(translated, 1)).isEqualTo(key(client));
    }

    /** Neighbours behind translators with prefixes of 48, 56 and 64 bits, laid out as in RFC 6052. */
    @Test
    void clientsOfASitesOwnTranslatorAreKeptApart() throws Exception {
        var keys = new ArrayList<Long>();
        for (String rest : new String[] {
            "c633:64:100::", "c633:64:200::", "c6:33:6401::", "c6:33:6402::", "0:c6:3364:100:0", "0:c6:3364:200:0"
        }) {
            keys.add(key("64:ff9b:1:" + rest));
        }
        assertThat(keys).doesNotHaveDuplicates().allMatch(key -> key >>> Integer.SIZE != 0);
    }

    @Test
    void anOrdinaryClientCannotPassForATranslatedOne() throws Exception {
        for (String network :
                new String[] {"2001:db8::", "2001:1::", "64:ff9b:2::", "64:ff9b::1:", "2001:db8::ffff:"}) {
            assertThat(key(network + "c633:6401")).as(network).isEqualTo(key(network + "c633:6402"));
        }
    }

    @Test
    void noIpv6ClientSharesAKeyWithAnIpv4One() throws Exception {
        for (String literal : new String[] {"::", "::1", "0:0:cb00:7107::", "2001:db8::", "fe80::1"}) {
            assertThat(key(literal, 64) >>> Integer.SIZE).as(literal).isNotZero();
        }
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatIllegalArgumentException().isThrownBy(() -> Keys.of(null)).withMessageContaining("address");
        assertThatIllegalArgumentException().isThrownBy(() -> key("::1", 0)).withMessageContaining("from 1 to 64");
        assertThatIllegalArgumentException().isThrownBy(() -> key("::1", 65)).withMessageContaining("ipv6Prefix");
    }
}
