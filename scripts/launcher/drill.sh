# ./antiphon drill: the long forms of the fault drills and of the fuzz tests, without linters.

# classes_named PATTERN FOLDER: prints the test classes under the folder whose names match, one a line.
classes_named() {
    find "$2" \( -name '.?*' -o -name target -o -name node_modules \) -prune -o \
        -path '*/src/test/java/*' -name "$1.java" -print | sed 's|.*/||; s|\.java$||' | sort -u
}

# RollingRestartDrill is rolling-restart.
drill_name() {
    echo "${1%Drill}" | sed 's/\([a-z0-9]\)\([A-Z]\)/\1-\2/g' | tr '[:upper:]' '[:lower:]'
}

drill_names() {
    local class
    for class in $(classes_named '*Drill' cli); do
        printf '%s, ' "$(drill_name "$class")"
    done
    echo fuzz
}

# Prints the classes that a drill's name, or its class's, stands for.
drill_classes() {
    local class
    if [ "$1" = fuzz ]; then
        classes_named '*FuzzTest' .
        return
    fi
    for class in $(classes_named '*Drill' cli); do
        if [ "$(drill_name "$class")" = "$(drill_name "$1")" ]; then
            echo "$class"
        fi
    done
}

run_drills() {
    local name found classes=
    cd "$root" || exit
    for name in "$@"; do
        case $name in
            -h | --help)
                echo "Usage: antiphon drill [NAME...]"
                echo "Runs the long form of the named drills, or of all but fuzz: $(drill_names)."
                return
                ;;
        esac
        found=$(drill_classes "$name")
        [ -n "$found" ] || fail "there is no drill named $name; there are: $(drill_names)" 2
        classes=$classes$found$'\n'
    done
    [ $# -gt 0 ] || classes=$(classes_named '*Drill' cli)
    [ -n "$classes" ] || fail "there are no drills"
    require "jdk maven espeak-ng ffmpeg"
    classes=$(printf '%s' "$classes" | tr '\n' ,)
    maven "-Dtest.vector.flag=$(vector_option)" -pl cli -am test "-Dtest=${classes%,}" -Dantiphon.drill=long \
        -Dantiphon.fuzz.rounds=200000
}
