package dev.antiphon.cli;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "transcribe", sortOptions = false, description = "Turn speech into text.")
final class TranscribeCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "A WAV file.")
    Path file = Path.of("");

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        byte[] recording = AudioFiles.read(file);
        String text = client.connect(EnumSet.of(Stage.ASR_SCORER)).transcribe(recording);
        System.out.println(client.json ? Json.object().put("text", text) : text);
        return 0;
    }
}
