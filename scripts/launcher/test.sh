# ./antiphon test: sets up its own tools, then runs the linters and the tests.

# Sets venv to the environment with the pinned packages. There is one for each version of the lists.
locate_python() {
    requirements=$root/scripts/requirements-test.txt
    requirements_for_files=$root/scripts/requirements-test-files.txt
    venv=$cache/test-venv-$(cat "$requirements" "$requirements_for_files" | cksum | cut -d ' ' -f 1)
}

python_is_prepared() {
    [ -f "$venv/complete" ] && [ -x "$venv/bin/python" ]
}

# Most of pip's time would go on compiling modules that no test imports. Python compiles the others as it meets them.
prepare_python() {
    ! python_is_prepared || return 0
    find_python
    say "Installing the tests' Python packages in $venv..."
    "$python" -m venv --clear "$venv" >&2 || fail "cannot make a Python environment in $venv"
    "$venv/bin/python" -m pip install --quiet --no-compile --requirement "$requirements" >&2 ||
        fail "cannot install $requirements; check the network and the disk"
    "$venv/bin/python" -m pip install --quiet --no-compile --no-deps --requirement "$requirements_for_files" >&2 ||
        fail "cannot install $requirements_for_files; check the network and the disk"
    touch "$venv/complete"
}

# Links scripts/node_modules to the pinned packages, which are installed once for each version of the lock file.
prepare_node() {
    local packages
    packages=$cache/test-node-$(cksum <"$root/scripts/package-lock.json" | cut -d ' ' -f 1)
    if [ ! -f "$packages/complete" ]; then
        say "Installing the tests' Node packages in $packages..."
        mkdir -p "$packages"
        cp "$root"/scripts/{package.json,package-lock.json,.npmrc} "$packages"
        (cd "$packages" && npm ci --include=dev --loglevel=error >&2) ||
            fail "cannot install $root/scripts/package-lock.json; check the network and the disk"
        touch "$packages/complete"
    fi
    rm -rf "$root/scripts/node_modules"
    ln -s "$packages/node_modules" "$root/scripts/node_modules"
}

# conda-forge has no promtool, and installing Debian 12's package would start a Prometheus. So it is only unpacked.
unpack_promtool() (
    local package
    have apt-get && have dpkg-deb || return 1
    [ "$(id -u)" != 0 ] || apt-cache show prometheus || apt-get update -qq
    package=$(first_known apt-cache show -- promtool prometheus)
    rm -rf "$cache"/promtool{,.partial}
    mkdir -p "$cache/promtool.partial" && cd "$cache/promtool.partial" && apt-get download "$package" &&
        dpkg-deb --fsys-tarfile ./*.deb | tar -xf - ./usr/bin/promtool &&
        rm ./*.deb && mv "$cache/promtool.partial" "$cache/promtool"
)

# Few systems package these, so the other tests run without them.
prepare_rare_tools() {
    local tools="llama-server docker-compose"
    [ "$(uname -s)" != Linux ] || tools="$tools kubernetes"
    (require "$tools") || say "Going on: the tests that need what is missing are skipped, or fail under CI."
    ! find_llama_server || export ANTIPHON_TEST_LLAMA_SERVER=$llama_server
    ! find_compose || export ANTIPHON_TEST_COMPOSE=$compose
    ! find_kubernetes || export ANTIPHON_TEST_KUBERNETES=$kubernetes
    find_promtool || unpack_promtool >/dev/null 2>&1 </dev/null ||
        say "Going on without promtool: the alert rules' test is skipped, or fails under CI. Put it on the PATH."
    ! find_promtool || export ANTIPHON_TEST_PROMTOOL=$promtool
}

export_test_settings() {
    local library
    export ANTIPHON_TEST_PYTHON=$venv/bin/python HF_HUB_DISABLE_TELEMETRY=1
    unset PYTHONDONTWRITEBYTECODE
    find_chromium
    find_openssl
    ANTIPHON_TEST_NODE=$(command -v node)
    export ANTIPHON_TEST_NODE ANTIPHON_TEST_CHROMIUM=$chromium
    for library in "$venv"/lib/python*/site-packages/nvidia/*/lib/libnvrtc.so*; do
        if [ -f "$library" ] && [ -z "${ANTIPHON_CUDA_LIBS:-}" ]; then
            export ANTIPHON_CUDA_LIBS=${library%/*}
        fi
    done
}

lint_scripts() {
    prepare_python
    "$venv/bin/shellcheck" --external-sources --check-sourced antiphon .ci/run scripts/launcher/{identify,lay-out}.sh
    "$venv/bin/ruff" check --quiet --config scripts/ruff.toml scripts eval/peers
    "$venv/bin/ruff" format --quiet --check --config scripts/ruff.toml scripts eval/peers
    "$venv/bin/mypy" --strict --ignore-missing-imports scripts eval/peers
}

lint_javascript() {
    local tools=scripts/node_modules/.bin page=gateway/src/main/resources/talk
    prepare_node
    "$tools/prettier" --log-level warn --print-width 120 --check "$page" scripts/page scripts/checks
    "$tools/eslint" --config scripts/eslint.config.js --max-warnings 0 "$page" scripts
    "$tools/tsc" --project scripts/page/tsconfig.json
    "$tools/tsc" --project scripts/page/tsconfig.worklet.json
    "$tools/tsc" --project scripts/checks/tsconfig.json
}

# Two modules at a time, since most tests leave a core idle. Maven 3.8 cannot share a resumable download between them.
maven_in_parallel() {
    maven --threads 2 -Daether.connector.resumeDownloads=false "$@"
}

# Installs, lints and compiles, all at once: on a new machine most of that is waiting for downloads.
prepare_tests() {
    local first="jdk maven node" later="espeak-ng ffmpeg chromium curl openssl"
    locate_python
    python_is_prepared || first="$first python"
    # Anyone but root is asked about all that is missing at once.
    [ "$(id -u)" = 0 ] || first="$first $later"
    require "$first"
    find_node
    say "Installing the tests' packages where they are missing, linting and compiling..."
    start_job "preparing or linting the Python and shell scripts" lint_scripts
    start_job "preparing or linting the JavaScript" lint_javascript
    # Error Prone sees only what is compiled, hence the clean.
    start_job "compiling or linting the Java" maven_in_parallel -P lint "$@" clean verify -DskipTests
    require "$later"
}

run_tests() {
    local classes projects=() tests=() module=${1:-} usage="Usage: antiphon test [MODULE]"
    case $module in
        -h | --help)
            echo "$usage"
            echo "Runs the linters and all tests, or those of one module, such as lib/audio or gateway."
            return
            ;;
    esac
    [ $# -le 1 ] || fail "too many arguments. $usage" 2
    cd "$root" || exit
    module=${module%/}
    [ -z "$module" ] || [ -f "$module/pom.xml" ] || [ ! -f "lib/$module/pom.xml" ] || module=lib/$module
    [ -z "$module" ] || [ -f "$module/pom.xml" ] || fail "there is no module named $module" 2

    if [ -n "$module" ]; then
        # The modules that it needs are built too; naming its own test classes keeps theirs from running.
        [ -d "$module/src/test/java" ] || fail "$module has no tests" 2
        classes=$(cd "$module/src/test/java" && find . -name '*Test.java' | cut -c 3- | tr '\n' ,)
        projects=(-pl "$module" -am)
        tests=("-Dtest=${classes%,}")
    fi

    prepare_tests "${projects[@]}"
    case $module in "" | cli) prepare_rare_tools ;; esac
    await_jobs
    export_test_settings
    maven_in_parallel "${projects[@]}" verify "${tests[@]}" "-Dtest.vector.flag=$(vector_option)"
}
