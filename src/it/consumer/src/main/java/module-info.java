module consumer {
    requires io.slidelog;
    requires java.logging;
    requires java.net.http;
    requires jdk.httpserver;

    // An automatic module cannot require others, so its user names those of its dependencies that are explicit modules.
    requires hash4j;
    requires org.jctools.core;

    // For Design.MPMC_QUEUE alone, whose JCTools queue uses sun.misc.Unsafe.
    requires jdk.unsupported;
}
