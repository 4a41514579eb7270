package dev.millrace.system.rig;

import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestWatcher;

/** Hands tests the one {@link Installation}, and prints the state of its namespace when a test fails. */
public final class Installed implements ParameterResolver, TestWatcher {

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Installation.class;
    }

    @Override
    public Installation resolveParameter(ParameterContext parameter, ExtensionContext context) {
        // The store remembers a failure too, so a chart that cannot be installed is tried once.
        return store(context).getOrComputeIfAbsent(Installation.class, key -> start(), Installation.class);
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        Installation installation = store(context).get(Installation.class, Installation.class);
        if (installation != null) {
            diagnose(context.getDisplayName() + " failed: " + cause, installation.kubectl());
        }
    }

    private static Installation start() {
        Installation installation = new Installation();
        try {
            installation.start();
            return installation;
        } catch (RuntimeException | AssertionError e) {
            try (installation) {
                diagnose("the installation failed", installation.kubectl());
                throw e;
            }
        }
    }

    private static ExtensionContext.Store store(ExtensionContext context) {
        return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
    }

    private static void diagnose(String title, Kubectl kubectl) {
        StringBuilder report = new StringBuilder("==== " + title + "\n");
        for (String look : List.of(
                "get streamingjobs -o custom-columns=JOB:.metadata.name,PHASE:.status.phase,REASON:.status.reason,MESSAGE:.status.message",
                "get pods -o wide",
                "get events --sort-by=.lastTimestamp --field-selector type=Warning",
                "logs --prefix --ignore-errors --tail=60 --selector " + Installation.OPERATOR_PODS,
                "logs --prefix --ignore-errors --tail=60 --selector millrace.dev/job")) {
            Command command = kubectl.attempt(look.split(" "));
            report.append("---- kubectl ")
                    .append(look)
                    .append('\n')
                    .append(command.out())
                    .append(command.err());
        }
        System.err.println(report);
    }
}
