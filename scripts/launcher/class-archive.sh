# The JVM's archive of the classes that a start loads. ClassArchive.java makes it.

# add_class_archive COMMAND CLASS_PATH: adds to the caller's options.
add_class_archive() {
    local folder archive key jar jars
    folder=$(class_archive_folder) || return 0
    # The JVM silently passes over an archive of another JDK, of other options, or of jars that have moved or changed.
    # A release's jars are dated when it was packed, so only its identity shows that another has taken its place.
    key=$({ echo "$2" && cat "$JAVA_HOME/release" "$root/cli/jvm.options" "$root"/lib/identity/* 2>/dev/null || true; } | cksum)
    archive=$folder/classes-${key%% *}.jsa
    IFS=: read -r -a jars <<<"$2" || true
    for jar in "${jars[@]}"; do
        [ -f "$archive" ] || break
        if [[ $jar == *.jar && $jar -nt $archive ]]; then
            rm -f "$archive" 2>/dev/null || true
        fi
    done
    if [ -f "$archive" ]; then
        options+=("-XX:SharedArchiveFile=$archive")
    elif [ "$1" = serve ] && mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ]; then
        # Archives that no longer suit, and what a server that was stopped too early left.
        rm -rf "$folder"/classes-*
        options+=("-XX:DumpLoadedClassList=$scratch/loaded-classes" "-Dantiphon.class-archive=$archive")
    fi
}
