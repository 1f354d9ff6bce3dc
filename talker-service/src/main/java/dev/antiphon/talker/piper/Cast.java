package dev.antiphon.talker.piper;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.models.onnx.PiperVoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The voices that a talker has loaded. The first is the default. */
public final class Cast implements AutoCloseable {
    /** One of a voice's speakers, by the name that was asked for. */
    public record Speaker(String name, Voice voice, int id) {}

    private final List<Voice> voices = new ArrayList<>();

    public Cast(List<PiperVoice> files, @Nullable Device device, ComputePool pool) {
        try {
            files.forEach(one -> voices.add(new Voice(one, device, pool)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public List<Voice> voices() {
        return List.copyOf(voices);
    }

    /** Takes a voice's name, {@code NAME:SPEAKER}, or nothing for the default. */
    public Optional<Speaker> find(String name) {
        for (Voice voice : voices) {
            if (name.isEmpty() || name.equals(voice.name())) {
                return Optional.of(new Speaker(voice.name(), voice, voice.defaultSpeaker()));
            }
            String prefix = voice.name() + ":";
            int id = name.startsWith(prefix) ? voice.speakers().indexOf(name.substring(prefix.length())) : -1;
            if (id >= 0) {
                return Optional.of(new Speaker(name, voice, id));
            }
        }
        return Optional.empty();
    }

    /** With commas between them. */
    public String names() {
        return voices.stream().map(Voice::name).collect(Collectors.joining(","));
    }

    public long phrasesVoiced() {
        return voices.stream().mapToLong(Voice::phrasesVoiced).sum();
    }

    public long vectorKernelCalls() {
        return voices.stream().mapToLong(Voice::vectorKernelCalls).sum();
    }

    @Override
    public void close() {
        voices.forEach(Voice::close);
    }
}
