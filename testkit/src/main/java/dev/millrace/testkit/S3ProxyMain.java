package dev.millrace.testkit;

import java.io.OutputStream;
import org.gaul.s3proxy.Main;

/** The child JVM of {@link LocalS3}. It ends when its standard input closes, so it cannot outlive its parent. */
final class S3ProxyMain {
    static final String READY = "ready";

    private S3ProxyMain() {}

    public static void main(String[] args) throws Exception {
        Main.main(args);
        System.out.println(READY);
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
