package dev.millrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.system.rig.Command;
import dev.millrace.system.rig.Documents;
import dev.millrace.system.rig.Installation;
import dev.millrace.system.rig.Installed;
import dev.millrace.system.rig.Job;
import dev.millrace.system.rig.Kubectl;
import dev.millrace.system.rig.Slow;
import dev.millrace.system.rig.WordCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The command against a real API server. The tests of jobs' lives use it to pause, resume and save. */
@ExtendWith(Installed.class)
class CommandsIT {
    private final Installation installation;
    private final Kubectl kubectl;

    CommandsIT(Installation installation) {
        this.installation = installation;
        kubectl = installation.kubectl();
    }

    @Test
    void thePluginsHelpHasItsName() {
        assertThat(kubectl.millrace("resume", "--help").output()).contains("Usage: kubectl millrace resume");
    }

    @Test
    @Slow
    void statusListsAndExplainsAJobThatCannotStart() {
        Job job = new WordCount(installation, "unsound").apply("timeZone: Mars/Olympus");
        job.awaitReason("InvalidSpec");

        assertThat(kubectl.millrace("status").output()).containsPattern("unsound +Pending .* InvalidSpec");
        assertThat(Documents.json(job.millrace("status", "-o", "json").output())
                        .path("message")
                        .asText())
                .contains("timeZone");
        assertThat(job.millrace("savepoint").refusal()).contains("has not started");
        Command misspelt = kubectl.millrace("pause", "unsond");
        assertThat(misspelt.status()).isEqualTo(2);
        assertThat(misspelt.err()).contains("did you mean 'unsound'?");
        job.deleteLeavingNothing();
    }

    @Test
    @Slow
    void aUserWithoutRightsIsToldWhichRoleHasThem(@TempDir Path folder) throws IOException {
        kubectl.run("create", "serviceaccount", "stranger");
        JsonNode config = Documents.json(kubectl.run("config", "view", "--minify", "--flatten", "-o", "json"));
        ((ObjectNode) config.at("/users/0"))
                .putObject("user")
                .put("token", kubectl.run("create", "token", "stranger").strip());
        Path file = Files.writeString(folder.resolve("config"), config.toString());

        Command refused = kubectl.millrace("pause", "any", "--kubeconfig", file.toString());

        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("forbidden", "stranger", "edit may change");
    }
}
