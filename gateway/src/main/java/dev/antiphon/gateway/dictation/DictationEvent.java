package dev.antiphon.gateway.dictation;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.TimedWord;
import dev.antiphon.gateway.turn.TurnEvent;
import java.util.List;

/** What a dictation tells its listener. Utterances are numbered from 1, in the order in which they were begun. */
public sealed interface DictationEvent {
    /** They come before their audio, and count from the start of their utterance. */
    record Words(int utterance, List<TimedWord> words) implements DictationEvent {}

    /** As in {@link TurnEvent.Sound}. */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    record Sound(int utterance, byte[] pcm) implements DictationEvent {}

    /** All the text before a flush has been spoken. */
    record Flushed(int utterance) implements DictationEvent {}

    record Done(int utterance, int characters, int audioMs) implements DictationEvent {}

    /** The utterance is over, and the rest of its text is dropped. */
    record Failed(int utterance, Failure failure) implements DictationEvent {}

    /** Nothing more comes of the utterances that were begun before the cancel. */
    record Cancelled(List<Integer> utterances) implements DictationEvent {}
}
