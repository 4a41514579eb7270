package dev.millrace.sql.user;

import dev.millrace.api.KeyedProcessor;
import dev.millrace.crd.job.Fetcher;
import dev.millrace.crd.job.Jar;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.user.Callee;
import dev.millrace.sql.expr.QueryException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A job's jars. Classes come from private copies, so they are those of the digests whatever happens to the originals. */
public final class Jars {
    private static final long MAX_BYTES = 512L << 20;

    /** By digest. A worker plans again after each failed start, and must not fill its disk. */
    private static final Map<String, Path> COPIES = new ConcurrentHashMap<>();

    /** In a manifest's Class-Path: an absolute path, a URL, or a way up, with or without escapes. */
    private static final Pattern LEAVES_FOLDER = Pattern.compile("(?i)(^|\\s)/|[:\\\\]|\\.\\.|%2[ef]|%5c");

    private static @Nullable Path folder;

    private final List<String> digests = new ArrayList<>();
    private final ClassLoader loader;

    /** Gives the JDK and the API, and nothing else of the engine's class path. */
    private static final class ApiOnly extends ClassLoader {
        ApiOnly() {
            // Never asked for a class. ServiceLoader finds some of the JDK's providers only by way of this parent.
            super(getSystemClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.startsWith(KeyedProcessor.class.getPackageName() + ".")
                    ? KeyedProcessor.class.getClassLoader().loadClass(name)
                    : getPlatformClassLoader().loadClass(name);
        }

        @Override
        public @Nullable URL getResource(String name) {
            return getPlatformClassLoader().getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return getPlatformClassLoader().getResources(name);
        }
    }

    /** @throws JobException if a jar cannot be read, or is not the one that the spec pins */
    public Jars(List<Jar> jars, Fetcher fetcher) {
        URL[] copies = new URL[jars.size()];
        for (int i = 0; i < copies.length; i++) {
            try {
                copies[i] = copy(jars.get(i), "spec.jars[" + i + "]", fetcher)
                        .toUri()
                        .toURL();
            } catch (IOException e) {
                throw new JobException(Reason.JarUnavailable, "spec.jars[" + i + "]: " + e.getMessage(), e);
            }
        }
        loader = new URLClassLoader("jars", copies, new ApiOnly());
        if (!jars.isEmpty()) {
            // What the code prints is a log. The commands write their results to the file descriptor itself.
            System.setOut(System.err);
        }
    }

    /** The SHA-256 of each, in the spec's order. */
    public List<String> digests() {
        return digests;
    }

    /** The loader follows a manifest's Class-Path, so nobody else may put files beside the copies. */
    private static synchronized Path privateFolder() throws IOException {
        if (folder == null) {
            folder = Files.createTempDirectory("millrace-jars-");
            folder.toFile().deleteOnExit();
        }
        return folder;
    }

    private static void checkClassPath(Path file, String what) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            Manifest manifest = jar.getManifest();
            String entries =
                    manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
            if (entries != null && LEAVES_FOLDER.matcher(entries).find()) {
                throw new JobException(
                        Reason.InvalidSpec,
                        what
                                + " has an absolute path or .. in its manifest's Class-Path, which would load code that is not pinned; remove that, and list the jars in spec.jars");
            }
        }
    }

    private Path copy(Jar jar, String path, Fetcher fetcher) throws IOException {
        Path file = Files.createTempFile(privateFolder(), "millrace-", ".jar");
        String digest = "";
        try {
            digest = download(jar, path, fetcher, file);
            if (jar.sha256() != null && !jar.sha256().equals(digest)) {
                throw new JobException(
                        Reason.InvalidSpec,
                        path + ".sha256: " + jar.location() + " has the digest " + digest + ", and not " + jar.sha256()
                                + "; put the right jar there, or correct the digest");
            }
            checkClassPath(file, path + ": " + jar.location());
            digests.add(digest);
            return COPIES.computeIfAbsent(digest, unused -> {
                file.toFile().deleteOnExit();
                return file;
            });
        } catch (ZipException e) {
            throw new JobException(
                    Reason.InvalidSpec,
                    path + ": " + jar.location() + " is not a jar (" + e.getMessage()
                            + "); build it, or upload it, again",
                    e);
        } finally {
            if (!file.equals(COPIES.get(digest))) {
                Files.delete(file);
            }
        }
    }

    private static String download(Jar jar, String path, Fetcher fetcher, Path file) throws IOException {
        try (InputStream in = fetcher.open(jar.location());
                var out = new DigestOutputStream(Files.newOutputStream(file), MessageDigest.getInstance("SHA-256"))) {
            byte[] buffer = new byte[1 << 16];
            long size = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                size += count;
                if (size > MAX_BYTES) {
                    throw new JobException(
                            Reason.InvalidSpec,
                            path + ": " + jar.location() + " is larger than the limit of " + (MAX_BYTES >> 20)
                                    + " MiB; split it");
                }
                out.write(buffer, 0, count);
            }
            return HexFormat.of().formatHex(out.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** @param name such as {@code function score} */
    Callee callee(String name) {
        return new Callee(name, loader, message -> new JobException(Reason.UserCodeFailed, message));
    }

    /**
     * Looks at a class without running any of its code.
     *
     * @throws QueryException if it is not in the jars, or cannot be loaded
     */
    <T> T inspect(String name, Function<Class<?>, T> reader) {
        try {
            Class<?> type = Class.forName(name, false, loader);
            if (!loader.equals(type.getClassLoader())) {
                throw new ClassNotFoundException(name);
            }
            if (!Modifier.isPublic(type.getModifiers())) {
                throw new QueryException("the class " + name + " is not public; make it so");
            }
            return reader.apply(type);
        } catch (ClassNotFoundException e) {
            throw new QueryException(
                    "the class " + name
                            + " is in none of the job's jars; add its jar to spec.jars, and write its full name, as in com.acme.Score or com.acme.Outer$Inner");
        } catch (UnsupportedClassVersionError e) {
            throw new QueryException("the class " + name + " was compiled for a later Java than "
                    + Runtime.version().feature() + "; compile it with --release 17");
        } catch (LinkageError | TypeNotPresentException e) {
            String advice = String.valueOf(e.getMessage()).matches(".*org.apache.flink.*")
                    ? "drop what it has of Flink's, since a function needs no superclass here"
                    : "add the jar that it needs to spec.jars, since it sees only the JDK and millrace-api";
            throw new QueryException("the class " + name + " cannot be loaded (" + e + "); " + advice);
        }
    }

    /** @throws QueryException if the class cannot be instantiated */
    static Constructor<?> constructorOf(Class<?> type) {
        return Arrays.stream(type.getConstructors())
                .filter(constructor ->
                        constructor.getParameterCount() == 0 && !Modifier.isAbstract(type.getModifiers()))
                .findFirst()
                .orElseThrow(
                        () -> new QueryException(
                                "the class " + type.getName()
                                        + " cannot be instantiated; give it a public constructor without parameters, and make it neither abstract nor inner"));
    }
}
