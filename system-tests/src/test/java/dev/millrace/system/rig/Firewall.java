package dev.millrace.system.rig;

import java.util.List;

/** Drops what one pod sends to another until closed, as a wrong NetworkPolicy would. The local cluster enforces none. */
public final class Firewall implements AutoCloseable {
    private final Pod from;
    private final Pod to;

    private Firewall(Pod from, Pod to) {
        this.from = from;
        this.to = to;
    }

    /** The variable is set only inside the local cluster's network namespace, so no other network's rules are touched. */
    public static boolean isAvailable() {
        return System.getenv("LOCAL_CLUSTER_HOST_IP") != null;
    }

    public static Firewall between(Pod from, Pod to) {
        Firewall firewall = new Firewall(from, to);
        firewall.rule("--insert");
        return firewall;
    }

    @Override
    public void close() {
        rule("--delete");
    }

    private void rule(String verb) {
        Command.run(
                        "",
                        List.of(
                                "iptables",
                                "--wait",
                                verb,
                                "FORWARD",
                                "-s",
                                from.address(),
                                "-d",
                                to.address(),
                                "-j",
                                "DROP"))
                .output();
    }
}
