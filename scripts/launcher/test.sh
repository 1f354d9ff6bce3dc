# ./antiphon test: sets up its own tools, then runs the linters and the tests.

# Sets venv to an environment with the pinned packages. It is made once for each version of the list.
prepare_python() {
    local requirements=$root/scripts/requirements-test.txt files=$root/scripts/requirements-test-files.txt
    venv=$cache/test-venv-$(cat "$requirements" "$files" | cksum | cut -d ' ' -f 1)
    if [ -f "$venv/complete" ] && [ -x "$venv/bin/python" ]; then
        return
    fi
    require python
    find_python
    say "Installing the tests' Python packages in $venv..."
    "$python" -m venv --clear "$venv" >&2 || fail "cannot make a Python environment in $venv"
    "$venv/bin/python" -m pip install --quiet --requirement "$requirements" >&2 ||
        fail "cannot install $requirements; check the network and the disk"
    "$venv/bin/python" -m pip install --quiet --no-deps --requirement "$files" >&2 ||
        fail "cannot install $files; check the network and the disk"
    touch "$venv/complete"
}

# Links scripts/node_modules to the pinned packages, which are installed once for each version of the lock file.
prepare_node() {
    local packages
    packages=$cache/test-node-$(cksum <"$root/scripts/package-lock.json" | cut -d ' ' -f 1)
    find_node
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

# Few systems package it, so the other tests run without it.
prepare_llama_server() {
    (require llama-server) || say "Going on without it: the tests against llama.cpp are skipped, or fail under CI."
    if find_llama_server; then
        export ANTIPHON_TEST_LLAMA_SERVER=$llama_server
    fi
}

export_test_settings() {
    local library
    export ANTIPHON_TEST_PYTHON=$venv/bin/python HF_HUB_DISABLE_TELEMETRY=1
    find_chromium
    ANTIPHON_TEST_NODE=$(command -v node)
    export ANTIPHON_TEST_NODE ANTIPHON_TEST_CHROMIUM=$chromium
    for library in "$venv"/lib/python*/site-packages/nvidia/*/lib/libnvrtc.so*; do
        if [ -f "$library" ] && [ -z "${ANTIPHON_CUDA_LIBS:-}" ]; then
            export ANTIPHON_CUDA_LIBS=${library%/*}
        fi
    done
}

lint_scripts() {
    "$venv/bin/shellcheck" --external-sources --check-sourced antiphon .ci/run scripts/launcher/identify.sh
    "$venv/bin/ruff" check --quiet scripts
    "$venv/bin/ruff" format --quiet --check scripts
    if [ -n "$(find scripts -name '*.py')" ]; then
        "$venv/bin/mypy" --strict --ignore-missing-imports scripts
    fi
}

lint_javascript() {
    local tools=scripts/node_modules/.bin page=gateway/src/main/resources/talk
    "$tools/prettier" --log-level warn --print-width 120 --check "$page" scripts/page scripts/checks
    "$tools/eslint" --config scripts/eslint.config.js --max-warnings 0 "$page" scripts
    "$tools/tsc" --project scripts/page/tsconfig.json
    "$tools/tsc" --project scripts/page/tsconfig.worklet.json
    "$tools/tsc" --project scripts/checks/tsconfig.json
}

run_tests() {
    local classes module=${1:-} usage="Usage: antiphon test [MODULE]"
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

    require "jdk maven espeak-ng ffmpeg node chromium"
    prepare_python
    prepare_node
    case $module in "" | cli) prepare_llama_server ;; esac
    export_test_settings
    lint_scripts
    lint_javascript
    # Error Prone sees only what is compiled, hence the clean.
    if [ -z "$module" ]; then
        maven -P lint clean verify
    else
        # The modules that it needs are built too; naming its own test classes keeps theirs from running.
        [ -d "$module/src/test/java" ] || fail "$module has no tests" 2
        classes=$(cd "$module/src/test/java" && find . -name '*Test.java' | cut -c 3- | tr '\n' ,)
        maven -P lint -pl "$module" -am clean verify "-Dtest=${classes%,}"
    fi
}
