package dev.antiphon.cli;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "doctor",
        sortOptions = false,
        description = {
            "Check this machine, and say what is missing.",
            "It fails only for what would stop the server. It uses the network only to ask a remote thinker."
        })
final class DoctorCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Mixin
    ModelOptions models = new ModelOptions();

    @Override
    public Integer call() throws InterruptedException {
        List<Check> checks = Check.all(models.settings());
        boolean fit = checks.stream().noneMatch(check -> check.status() == Check.Status.FAIL);
        ObjectNode report = Json.object().put("ok", fit);
        ArrayNode rows = report.putArray("checks");
        for (Check check : checks) {
            String status = check.status().name().toLowerCase(Locale.ROOT);
            rows.addObject().put("name", check.name()).put("status", status).put("detail", check.detail());
            if (!json) {
                System.out.printf("%-5s %-11s %s%n", status, check.name(), check.detail());
            }
        }
        if (json) {
            System.out.println(report);
        }
        return fit ? 0 : 1;
    }
}
