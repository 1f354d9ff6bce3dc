package dev.antiphon.gateway.turn;

import java.util.Optional;

/** The API key that a request or a socket came with, as its turns see it. No method waits. */
public interface Tenant {
    /** Of a server without keys. */
    Tenant ANYBODY = new Tenant() {
        @Override
        public String cacheSalt() {
            return "";
        }

        @Override
        public Optional<String> enter() {
            return Optional.empty();
        }

        @Override
        public void leave() {}

        @Override
        public void charge() {}
    };

    /** What the thinker has cached is shared only among requests with the same salt. */
    String cacheSalt();

    /** Before a turn starts. Says why it may not; otherwise {@link #leave} follows when it stops. */
    Optional<String> enter();

    void leave();

    /** A turn has become one that counts. */
    void charge();
}
