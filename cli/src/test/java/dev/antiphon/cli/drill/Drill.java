package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.suite.Totals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The two forms of every drill. The long one holds figures to their limits, and the short one only prints them. */
final class Drill {
    static final boolean LONG = "long".equals(System.getProperty("antiphon.drill"));

    private Drill() {}

    /** The property {@code antiphon.drill.NAME} outranks both forms. */
    static int size(String name, int inShortForm, int inLongForm) {
        return Integer.getInteger("antiphon.drill." + name, LONG ? inLongForm : inShortForm);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not among the tests'.
    static void report(String format, Object... figures) {
        System.out.println("drill: " + String.format(Locale.ROOT, format, figures));
    }

    /** For a figure that depends on the machine's speed. */
    static void limit(String what, double figure, double most) {
        if (LONG) {
            assertThat(figure).as(what).isLessThanOrEqualTo(most);
        }
    }

    /** Runs the jobs side by side, and returns their results in order. */
    static <T> List<T> together(Collection<Callable<T>> jobs) throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(jobs)) {
                results.add(result.get());
            }
            return results;
        }
    }

    static double percentile(Collection<Double> samples, double percent) {
        return Totals.percentile(List.copyOf(samples), percent);
    }
}
