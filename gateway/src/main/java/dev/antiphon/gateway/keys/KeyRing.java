package dev.antiphon.gateway.keys;

import dev.antiphon.stage.Reloaded;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a gateway's keys. Those in the key file come and go as it changes. Thread-safe. */
public final class KeyRing {
    private static final Logger LOG = LoggerFactory.getLogger(KeyRing.class);

    private final KeySettings settings;
    private final Supplier<List<ApiKey>> keys;

    /** By name, so that it outlasts a change of the file. */
    private final Map<String, Usage> usage = new ConcurrentHashMap<>();

    /** It stays so even if the file is emptied. */
    private final boolean locked;

    private final ApiKey anybody =
            new ApiKey("", UUID.randomUUID().toString(), true, new Usage("", KeyLimits.NONE, System::nanoTime));

    /**
     * Takes the settings of these names, and throws {@link IllegalArgumentException} for a wrong one.
     *
     * @param keyFile blank for none
     */
    public KeyRing(String apiKey, Map<String, String> named, Map<String, String> keyLimits, String keyFile) {
        settings = new KeySettings(apiKey, named, keyLimits);
        if (keyFile.isBlank()) {
            List<ApiKey> fixed = with(Map.of());
            keys = () -> fixed;
        } else {
            keys = new Reloaded<>(KeyFile.SETTING, () -> KeyFile.read(Path.of(keyFile.strip())), this::with);
        }
        locked = !keys.get().isEmpty();
        if (!locked && !keyFile.isBlank()) {
            throw new IllegalArgumentException(KeyFile.SETTING + ", " + keyFile + ", holds no key");
        }
        if (!locked && settings.hasUsualLimits()) {
            throw new IllegalArgumentException("antiphon.gateway.limits is set, but there is no key to limit");
        }
        for (String name : settings.names()) {
            if (!usage.containsKey(name)) {
                String problem = "antiphon.gateway.keys." + name + " has settings, but no key";
                if (keyFile.isBlank()) {
                    throw new IllegalArgumentException(problem);
                }
                // Taking a key out of the file must not stop the next start.
                LOG.warn("{}", problem);
            }
        }
    }

    private List<ApiKey> with(Map<String, String> fromFile) {
        Map<String, String> secrets = new LinkedHashMap<>(fromFile);
        secrets.putAll(settings.secrets());
        if (secrets.size() < fromFile.size() + settings.secrets().size()) {
            throw new IllegalArgumentException("a key in " + KeyFile.SETTING
                    + " has the name of one in the settings; api-key, and a key without a name, are 'default'");
        }
        Map<String, String> owners = new HashMap<>();
        List<ApiKey> all = new ArrayList<>();
        secrets.forEach((name, secret) -> {
            String twin = owners.put(secret, name);
            if (twin != null) {
                throw new IllegalArgumentException("the API keys '" + twin + "' and '" + name + "' are the same");
            }
            Usage used = usage.computeIfAbsent(name, _ -> new Usage(name, settings.limits(name), System::nanoTime));
            all.add(new ApiKey(name, secret, settings.isAdmin(name), used));
        });
        return List.copyOf(all);
    }

    /** Whether a key is needed. */
    public boolean isLocked() {
        return locked;
    }

    /** Stands for every client of a gateway that is not locked. It has no limits, and no other gateway knows it. */
    public ApiKey anybody() {
        return anybody;
    }

    /** Every key is compared in full, whichever matches. */
    public Optional<ApiKey> find(String offered) {
        byte[] digest = ApiKey.digest(offered);
        ApiKey found = null;
        for (ApiKey key : keys.get()) {
            found = key.hasDigest(digest) ? key : found;
        }
        return Optional.ofNullable(found);
    }

    public Optional<ApiKey> withId(String id) {
        return keys.get().stream().filter(key -> key.id().equals(id)).findFirst();
    }
}
