package io.slidelog.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisTlsTest {
    @TempDir
    static Path folder;

    private static Certificates certificates;
    private static Certificates strangers;
    private static RedisServer server;

    @BeforeAll
    static void start() throws Exception {
        certificates = new Certificates(folder.resolve("ours"));
        strangers = new Certificates(folder.resolve("theirs"));
        server = RedisServer.startTls(certificates, "localhost");
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private static RedisStore.Builder store(String uri) {
        return RedisStore.builder().uri(uri).timeout(Fixtures.PATIENT);
    }

    private static RedisStore.Builder withClientCertificate(String uri) throws Exception {
        return store(uri).clientCertificate(certificates.certificate("client"), certificates.key("client"));
    }

    private static void limitsExactly(RedisStore.Builder builder) {
        try (RedisStore store = builder.build();
                RedisLimiter limiter = Fixtures.on(store, "1/1h").build()) {
            assertThat(LongStream.range(0, 60).filter(i -> limiter.tryAcquire(i % 30)))
                    .hasSize(30);
            assertThat(limiter.fallbackCount()).isZero();
            assertThat(store.checkHealth()).isEmpty();
        }
    }

    private static void stops(RedisStore.Builder builder, String... words) {
        assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContainingAll(words);
    }

    @Test
    void aPrivateAuthorityAndAClientCertificateWork() throws Exception {
        limitsExactly(withClientCertificate(server.tlsUri()).trust(certificates.authority()));

        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(certificates.authority())) {
            trusted.setCertificateEntry(
                    "ours", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(trusted);
        limitsExactly(withClientCertificate(server.tlsUri()).trust(factory));
    }

    @Test
    void anUntrustedCertificateStopsTheStart() throws Exception {
        stops(withClientCertificate(server.tlsUri()), "certificate is not trusted");
        stops(withClientCertificate(server.tlsUri()).trust(strangers.authority()), "certificate is not trusted");
        stops(
                withClientCertificate(server.tlsUri().replace("localhost", "127.0.0.1"))
                        .trust(certificates.authority()),
                "not for this host");
    }

    /** In TLS 1.3 the client's handshake succeeds, and the server objects only afterwards. */
    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aMissingOrForeignClientCertificateStopsTheStart(String version) throws Exception {

        stops(
                store(server.tlsUri()).trust(certificates.authority()).tlsOptions(List.of(version), List.of()),
                "client certificate");
        stops(
                store(server.tlsUri())
                        .trust(certificates.authority())
                        .tlsOptions(List.of(version), List.of())
                        .clientCertificate(strangers.certificate("client"), strangers.key("client")),
                "client certificate");
    }

    @Test
    void theWrongSchemeStopsTheStart() {
        stops(RedisStore.builder().uri(server.uri().replace("redis", "rediss")), "use redis://");
        stops(store(server.tlsUri().replace("rediss", "redis")), "rediss://");
    }

    @Test
    void settingsThatCannotWorkAreNamed() throws Exception {
        stops(store(server.uri()).trust(certificates.authority()), "rediss://");
        stops(store(server.tlsUri()).trust(folder.resolve("gone.pem")), "gone.pem");
        stops(store(server.tlsUri()).trust(certificates.key("localhost")), "localhost.key");
        stops(store(server.tlsUri()).tlsOptions(List.of("TLSv9"), List.of()), "TLSv9");
    }

    /** The nodes tell IP addresses. Two have the certificate of the host in the URI, and one that of its own name. */
    @Test
    void aClusterWhoseCertificatesNameHostsWorks() throws Exception {
        try (RedisCluster cluster = RedisCluster.start((node, options) -> {
            options.addAll(List.of("--tls-cluster", "yes"));
            if (node == 2) {
                options.addAll(List.of("--cluster-announce-hostname", "third.test"));
            }
            String host = node == 2 ? "third.test" : "localhost";
            return RedisServer.startTls(certificates, host, options.toArray(String[]::new));
        })) {
            RedisServer first = cluster.nodes.get(0);
            Fixtures.eventually(
                    "the name is known", () -> first.commands().clusterNodes().contains("third.test"));
            limitsExactly(withClientCertificate(first.tlsUri()).trust(certificates.authority()));
            assertThat(cluster.nodes).allMatch(node -> node.commands().dbsize() > 0);

            RedisServer second = cluster.nodes.get(1);
            second.commands()
                    .configSet(Map.of(
                            "tls-cert-file",
                                    certificates.certificate("other.test").toString(),
                            "tls-key-file", certificates.key("other.test").toString()));
            stops(
                    withClientCertificate(first.tlsUri()).trust(certificates.authority()),
                    ":" + second.announcedPort(),
                    "not for this host");
        }
    }
}
