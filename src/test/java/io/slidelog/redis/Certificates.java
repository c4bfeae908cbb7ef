package io.slidelog.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A private certificate authority in a folder. Its certificates name one host each, and no IP address. */
public final class Certificates {
    private final Path folder;

    public Certificates(Path folder) throws IOException, InterruptedException {
        this.folder = Files.createDirectories(folder);
        create("authority", "");
    }

    public Path authority() {
        return folder.resolve("authority.crt");
    }

    /** The host's certificate in PEM, issued on first use. It serves a client too. */
    public Path certificate(String host) throws IOException, InterruptedException {
        if (!Files.exists(key(host))) {
            create(
                    host,
                    " -CA authority.crt -CAkey authority.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:"
                            + host);
        }
        return folder.resolve(host + ".crt");
    }

    public Path key(String host) {
        return folder.resolve(host + ".key");
    }

    private void create(String name, String more) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Tools.require("openssl").toString()));
        String request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=" + name
                + " -keyout " + name + ".key -out " + name + ".crt" + more;
        command.addAll(List.of(request.split(" ", -1)));
        Process openssl = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
        assertThat(openssl.waitFor()).as(output).isZero();
    }
}
