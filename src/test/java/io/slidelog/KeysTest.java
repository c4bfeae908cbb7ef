package io.slidelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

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
