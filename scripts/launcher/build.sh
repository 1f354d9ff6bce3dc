# Builds what the command line needs and no more: no tests, no linters, no executable jars.
#
# .build/lib           a jar of each module, so that a later build does not disturb a running server; and their class archive
# .build/dependencies  the libraries' class path
# .build/identity      what source they were built from; it comes last on the class path, which a class archive needs
# .build/stamp         dated at the start of the last good build
# .build/lock          a link whose target is the id of the process that is building

build=$root/.build

built_class_path() {
    echo "$build/lib/*:$(cat "$build/dependencies"):$build/identity"
}

class_archive_folder() { echo "$build/lib"; }

build_is_stale() {
    local jar jars
    [ -f "$build/stamp" ] && [ -f "$build/dependencies" ] && [ -d "$build/identity" ] || return 0
    IFS=: read -r -a jars <"$build/dependencies" || true
    for jar in "${jars[@]}"; do
        [ -f "$jar" ] || return 0
    done
    # Folders count too: a folder's date is the only trace of a file deleted from it.
    [ -n "$(cd "$root" && find . \( -name '.?*' -o -name target -o -path '*/src/test' \) -prune -o \
        \( -name pom.xml -o -path '*/src/main' -o -path '*/src/main/*' \) -newer "$build/stamp" -print)" ]
}

identify_build() {
    bash "$root/scripts/launcher/identify.sh" "$build/identity"
}

# A commit or a checkout may move HEAD and touch no source. The build is then good, and only its name is old.
identify_if_head_moved() {
    local head
    if [ -w "$build/identity" ] && [ -e "$root/.git" ] && head=$(git -C "$root" rev-parse HEAD 2>/dev/null); then
        grep -qsx "commit=$head" "$build/identity/antiphon-build.properties" || identify_build
    fi
}

# Runs Maven at the top of the checkout.
maven() (
    cd "$root" || exit
    # A JDK in our cache has its own list of authorities, without those that were added to this machine.
    if [[ $JAVA_HOME == */antiphon/conda/* || $JAVA_HOME == */antiphon/jdks/* ]] && [ -r /etc/ssl/certs/java/cacerts ]; then
        export MAVEN_OPTS="-Djavax.net.ssl.trustStore=/etc/ssl/certs/java/cacerts ${MAVEN_OPTS:-}"
    fi
    exec mvn --batch-mode --no-transfer-progress "$@"
)

lock_build() {
    local holder waited=0
    until ln -s $$ "$build/lock" 2>/dev/null; do
        if holder=$(readlink "$build/lock") && ! kill -0 "$holder" 2>/dev/null; then
            [ "$(readlink "$build/lock")" != "$holder" ] || rm -f "$build/lock"
            continue
        fi
        [ -n "$holder" ] || [ "$waited" -lt 2 ] || fail "cannot write to $build; is the disk full?"
        [ "$waited" -lt 1800 ] || fail "process $holder has held $build/lock for half an hour"
        [ "$waited" -gt 0 ] || [ -z "$holder" ] || say "Waiting for the build that process $holder is running..."
        waited=$((waited + 1))
        sleep 1
    done
    trap 'rm -f "$build/lock"' EXIT
}

unlock_build() {
    rm -f "$build/lock"
    trap - EXIT
}

explain_failed_build() {
    if grep -qs 'No space left' "$build/log" || [ ! -s "$build/log" ]; then
        fail "the build failed because the disk is full"
    elif grep -q 'Could not transfer' "$build/log"; then
        fail "the build cannot download its libraries; check the network (Maven's log is $build/log)"
    fi
    grep -m 10 '^\[ERROR\] .' "$build/log" >&2 || true
    fail "the build failed (Maven's log is $build/log)"
}

# Maven's class path names each module by its folder of classes.
collect_jars() {
    local entry entries module dependencies=
    rm -rf "${build:?}/lib"
    mkdir "$build/lib"
    IFS=: read -r -a entries <"$root/cli/target/class-path" || true
    for entry in "$root/cli/target/classes" "${entries[@]}"; do
        case $entry in
            */target/classes)
                # A build with tests leaves one here, which would hide the launcher's own.
                rm -f "$entry/antiphon-build.properties"
                module=$(basename "${entry%/target/classes}")
                "$JAVA_HOME/bin/jar" --create --no-compress --file "$build/lib/$module.jar" -C "$entry" . \
                    >>"$build/log" 2>&1 || explain_failed_build
                ;;
            *) dependencies=$dependencies:$entry ;;
        esac
    done
    echo "${dependencies#:}" >"$build/dependencies"
}

build_if_stale() {
    if ! build_is_stale; then
        identify_if_head_moved
        return
    fi
    mkdir -p "$build" 2>/dev/null || true
    [ -w "$build" ] || fail "cannot build, because $build cannot be written"
    lock_build
    if build_is_stale; then
        say "Building Antiphon (the first build also downloads its libraries)..."
        rm -f "$build/stamp"
        touch "$build/started"
        identify_build || fail "cannot write to $build/identity; is the disk full?"
        maven -P launcher -pl cli -am process-classes >"$build/log" 2>&1 </dev/null || explain_failed_build
        collect_jars
        mv "$build/started" "$build/stamp"
    fi
    unlock_build
}
