package dev.millrace.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LayersTest {

    @Test
    void decisionsAndModelsUseNoClientAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("..operator.decide", "..operator.model")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8.kubernetes.client..", "io.javaoperatorsdk..", "java.net.http..", "..operator.apply")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("dev.millrace.operator"));
    }
}
