# ./antiphon peers: installs the peers once, and hands over to eval/peers/compare.py.

# make_environment FOLDER REQUIREMENTS
make_environment() {
    "$python" -m venv --clear "$1" >&2 || fail "cannot make a Python environment in $1"
    "$1/bin/python" -m pip install --quiet --no-compile --requirement "$2" >&2 ||
        fail "cannot install $2; check the network and the disk, and that there is a C++ compiler"
}

prepare_peers() {
    local converter=$ANTIPHON_PEERS/converter
    if [ ! -f "$ANTIPHON_PEERS/installed" ]; then
        say "Installing the peers in $ANTIPHON_PEERS. Compiling llama.cpp takes some minutes..."
        make_environment "$ANTIPHON_PEERS/venv" "$root/eval/peers/requirements.txt"
        touch "$ANTIPHON_PEERS/installed"
    fi
    say "Converting the default models for the peers..."
    "$root/antiphon" pull >&2
    make_environment "$converter" "$root/eval/peers/requirements-convert.txt"
    HF_HUB_OFFLINE=1 "$ANTIPHON_PEERS/venv/bin/python" "$root/eval/peers/peer_models.py" \
        "$converter/bin/ct2-transformers-converter" >&2 || fail "cannot convert the models"
    rm -rf "$converter"
    touch "$ANTIPHON_PEERS/complete"
}

run_peers() {
    local argument variable
    for argument in "$@"; do
        case $argument in
            -h | --help)
                echo "Usage: antiphon peers [--only turn,thinker,transcribe,speak,ready] [--json] [CLIP...]"
                echo "Measures Antiphon beside Pipecat, llama.cpp, faster-whisper and Piper on this machine's CPU."
                echo "turn and transcribe need clips: spoken questions, as 16-bit WAV."
                return
                ;;
        esac
    done
    require python
    find_python
    "$python" "$root/eval/peers/arguments.py" "$@"
    # The peers run the default models, so no setting of the user's may give Antiphon others.
    for variable in "${!ANTIPHON_@}"; do
        case $variable in ANTIPHON_JAVA_OPTS | ANTIPHON_JDK_FOLDERS) ;; *) unset "$variable" ;; esac
    done
    require_and_build "jdk espeak-ng ffmpeg"
    ANTIPHON_PEERS=$cache/peers-$(cat "$root"/eval/peers/requirements*.txt | cksum | cut -d ' ' -f 1)
    ANTIPHON_CLASS_PATH=$(built_class_path)
    ANTIPHON_JVM_OPTIONS="$(vector_option) ${ANTIPHON_JAVA_OPTS:-}"
    export ANTIPHON_PEERS ANTIPHON_CLASS_PATH ANTIPHON_JVM_OPTIONS HF_HUB_DISABLE_TELEMETRY=1
    [ -f "$ANTIPHON_PEERS/complete" ] || prepare_peers
    HF_HUB_OFFLINE=1 PYTHONPATH=$root/scripts/benchmarks no_proxy=127.0.0.1 NO_PROXY=127.0.0.1 \
        exec "$ANTIPHON_PEERS/venv/bin/python" "$root/eval/peers/compare.py" "$@"
}
