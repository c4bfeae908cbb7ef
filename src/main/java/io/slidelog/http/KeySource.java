package io.slidelog.http;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.slidelog.http.KeyPart.Kind;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One entry of a rule's {@code key}: a source, or two joined. It finds a request's {@link Client}. */
final class KeySource {
    private static final SecureRandom SECRETS = new SecureRandom();
    private static final Pattern JOINT =
            Pattern.compile("\\s*\\+\\s*(?=(address|user|global)\\s*(\\+|$)|(header|path|param|claim|custom):)");

    static final KeySource ADDRESS = new KeySource("address");

    /** As the user wrote it. */
    final String text;

    /** Whether the client can choose its value freely. */
    final boolean claimed;

    private final KeyPart first;
    private final @Nullable KeyPart second;
    private final Hasher64 fingerprints = secretHasher();

    KeySource(String text) {
        this.text = text;
        String[] parts = JOINT.split(text, -1);
        first = new KeyPart(parts[0], parts.length > 1);
        second = parts.length > 1 ? new KeyPart(parts[1], true) : null;
        if (parts.length > 2 || (second != null && (has(Kind.GLOBAL) || first.prefix.equals(second.prefix)))) {
            throw new IllegalArgumentException(
                    "key may join two different sources, and not global, but was '" + text + "'");
        }
        claimed = has(Kind.HEADER) || has(Kind.PATH);
    }

    /** A hash whose collisions nobody outside this process can find. */
    static Hasher64 secretHasher() {
        return Hashing.polymurHash2_0(SECRETS.nextLong(), SECRETS.nextLong());
    }

    List<KeyPart> parts() {
        return second == null ? List.of(first) : List.of(first, second);
    }

    boolean has(Kind kind) {
        return first.kind == kind || (second != null && second.kind == kind);
    }

    boolean isOnly(Kind kind) {
        return first.kind == kind && second == null;
    }

    /** Null if the request has no such key. */
    @Nullable
    Client clientOf(RuleRequest request, Charge charge, Admission admission) {
        if (isOnly(Kind.ADDRESS)) {
            Ip address = admission.address(request);
            return address == null ? null : Client.at(address, charge.quota.addresses);
        }
        String value = first.valueIn(request, charge, admission);
        if (value == null) {
            return null;
        }
        if (second == null) {
            return first.kind == Kind.HEADER
                    ? Client.withValue(fingerprint(value), this, value)
                    : named(first.nameOf(value));
        }
        String other = second.valueIn(request, charge, admission);
        return other == null ? null : named(first.nameOf(value) + "+" + second.nameOf(other));
    }

    String nameOf(String value) {
        return first.nameOf(value);
    }

    /** As {@link KeyPart#clientCalled}. */
    @Nullable
    String clientCalled(String name, ClientAddresses addresses) {
        if (second == null) {
            return first.clientCalled(name, addresses);
        }
        String[] halves = name.split("(?i)\\+(?=" + Pattern.quote(second.prefix) + ")", 2);
        String left = first.clientCalled(halves[0], addresses);
        String right = halves.length < 2 ? null : second.clientCalled(halves[1], addresses);
        return left == null || right == null ? null : left + "+" + right;
    }

    /** The client of a name that this source gave. For a lone header, only its name is right, and not its number. */
    Client clientNamed(String name, ClientAddresses addresses) {
        return isOnly(Kind.ADDRESS)
                ? Client.at(Objects.requireNonNull(KeyPart.addressCalled(name)), addresses)
                : named(name);
    }

    /** Of the bytes that a shared store knows the client by, which are half as many as in the characters. */
    private long fingerprint(String text) {
        return fingerprints.hashBytesToLong(text.getBytes(StandardCharsets.UTF_8));
    }

    private Client named(String name) {
        return Client.named(fingerprint(name), this, name);
    }
}
