package io.slidelog.redis;

import io.lettuce.core.SslOptions;
import io.netty.buffer.ByteBufAllocator;
import io.slidelog.internal.Arguments;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a store trusts, and what it shows to a server. */
final class TlsSettings {
    private record PemPair(Path certificate, Path privateKey) {}

    private record Offer(List<String> protocols, List<String> ciphers) {}

    /** A path or a factory. */
    private @Nullable Object trusted;

    /** A pair of paths or a factory. */
    private @Nullable Object identity;

    private @Nullable Offer offer;

    void trust(Object pathOrFactory) {
        trusted = Arguments.once("trust", trusted, pathOrFactory);
    }

    void clientCertificate(Path certificate, Path privateKey) {
        clientCertificate(new PemPair(
                Arguments.notNull("certificate", certificate), Arguments.notNull("privateKey", privateKey)));
    }

    void clientCertificate(Object pairOrFactory) {
        identity = Arguments.once("clientCertificate", identity, pairOrFactory);
    }

    void offer(List<String> protocols, List<String> ciphers) {
        Offer copy = new Offer(
                List.copyOf(Arguments.notNull("protocols", protocols)),
                List.copyOf(Arguments.notNull("ciphers", ciphers)));
        offer = Arguments.once("tlsOptions", offer, copy);
    }

    /** Lettuce reads the settings anew for each connection, where a bad one would look like an outage. So try them here. */
    SslOptions options(boolean urisUseTls) {
        if (trusted == null && identity == null && offer == null) {
            return SslOptions.create();
        }
        if (!urisUseTls) {
            throw new IllegalArgumentException(
                    "trust, clientCertificate and tlsOptions need a uri with TLS: rediss:// or rediss-sentinel://");
        }
        try {
            SslOptions options = translated();
            options.createSslContextBuilder().build().newEngine(ByteBufAllocator.DEFAULT);
            return options;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            List<Object> files = Stream.of(trusted, identity)
                    .filter(each -> each instanceof Path || each instanceof PemPair)
                    .toList();
            throw new IllegalArgumentException(
                    "the TLS settings " + (files.isEmpty() ? "" : files + " ") + "cannot be used: " + e.getMessage(),
                    e);
        }
    }

    private SslOptions translated() {
        SslOptions.Builder options = SslOptions.builder().jdkSslProvider();
        if (trusted instanceof Path file) {
            options.trustManager(file.toFile());
        } else if (trusted instanceof TrustManagerFactory factory) {
            options.trustManager(factory);
        }
        if (identity instanceof PemPair pair) {
            options.keyManager(pair.certificate().toFile(), pair.privateKey().toFile(), null);
        } else if (identity instanceof KeyManagerFactory factory) {
            options.keyManager(factory);
        }
        if (offer != null && !offer.protocols().isEmpty()) {
            options.protocols(offer.protocols().toArray(String[]::new));
        }
        if (offer != null && !offer.ciphers().isEmpty()) {
            options.cipherSuites(offer.ciphers().toArray(String[]::new));
        }
        return options.build();
    }
}
