package dev.antiphon.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The rules of the layout. ArchUnit fails a rule that matches no class, so none can lapse through a rename. */
class ArchitectureTest {
    private static final List<String> SERVICES = List.of("gateway", "thinker", "talker", "codec2wav", "asr");

    private static final String[] EDGE_TYPES = {
        "org.springframework..",
        "jakarta.servlet..",
        "io.grpc..",
        "com.google.protobuf..",
        "org.apache.kafka..",
        "dev.antiphon.v1.."
    };

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar") && !location.contains("/antiphon/testing/"))
            .importPackages("dev.antiphon");

    @ParameterizedTest
    @FieldSource("SERVICES")
    void onlyTheCommandLineDependsOnAService(String service) {
        noClasses()
                .that()
                .resideOutsideOfPackages(trees(List.of(service, "cli")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(trees(List.of(service)))
                .check(CODE);
    }

    @Test
    void theModulesFormNoCycle() {
        slices().matching("dev.antiphon.(*)..").should().beFreeOfCycles().check(CODE);
    }

    /** The edge is a service's top package, and in the gateway and lib/stage also those named for a transport. */
    @Test
    void springGrpcAndKafkaStayAtTheEdges() {
        Stream<String> tops =
                Stream.concat(SERVICES.stream(), Stream.of("stage")).map(name -> "dev.antiphon." + name);
        Stream<String> transports = Stream.of("gateway", "stage")
                .flatMap(module -> Stream.of("api", "grpc", "kafka", "tls").map(name -> module + "." + name))
                .map(name -> "dev.antiphon." + name + "..");
        noClasses()
                .that()
                .resideOutsideOfPackages(Stream.concat(tops, transports).toArray(String[]::new))
                .and()
                .resideOutsideOfPackages(trees(List.of("cli", "v1", "eval.client")))
                .and()
                // An ONNX file is itself a protobuf message.
                .resideOutsideOfPackage("dev.antiphon.models.onnx..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(EDGE_TYPES)
                .check(CODE);
    }

    @Test
    void onlyTheTokenizerTouchesDjl() {
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("dev.antiphon.models.Tokenizer")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("ai.djl..")
                .because("it must switch DJL's reporting off first")
                .check(CODE);
    }

    @Test
    void onlyTheOtlpClassesTouchOpenTelemetry() {
        noClasses()
                .that()
                .haveNameNotMatching("dev.antiphon.stage.trace.Otlp.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.opentelemetry..")
                .because("none of it is loaded unless a collector is configured")
                .check(CODE);
    }

    @Test
    void onlyThePictureLibraryDecodesPictures() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.antiphon.picture..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javax.imageio..", "com.twelvemonkeys..")
                .because("it checks a file's size and bounds the heap first")
                .check(CODE);
    }

    @Test
    void modelsAreWrittenAgainstTheBackendInterface() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.antiphon.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.antiphon.engine.cuda..", "jcuda..")
                .check(CODE);
    }

    private static String[] trees(List<String> modules) {
        return modules.stream().map(name -> "dev.antiphon." + name + "..").toArray(String[]::new);
    }
}
