# Looks for the tools that Antiphon needs, without changing anything.

# What conda-forge supplied comes last, so that it never hides the machine's own programs.
PATH=$PATH:$cache/conda/maven/bin:$cache/conda/ffmpeg/bin:$cache/conda/python/bin

# Folders that hold JDKs, separated by colons.
jdk_folders=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt:/opt/java:/Library/Java/JavaVirtualMachines
jdk_folders=$jdk_folders:/opt/homebrew/opt:/usr/local/opt:/home/linuxbrew/.linuxbrew/opt
jdk_folders=$jdk_folders:$HOME/Library/Java/JavaVirtualMachines:$HOME/.jdks:$HOME/.sdkman/candidates/java
jdk_folders=$jdk_folders:$HOME/.asdf/installs/java:$HOME/.local/share/mise/installs/java
jdk_folders=${ANTIPHON_JDK_FOLDERS:-$jdk_folders}:$cache/jdks:$cache/conda

jdk_candidates() {
    local java folder folders
    echo "${JAVA_HOME:-}"
    type -a -p java | while IFS= read -r java; do
        java=$(resolve_links "$java")
        echo "${java%/bin/java}"
    done
    IFS=: read -r -a folders <<<"$jdk_folders"
    for folder in "${folders[@]}"; do
        printf '%s\n' "$folder"/*
    done
}

# Sets JAVA_HOME. It reads each JDK's release file, which is far quicker than starting it.
find_jdk() {
    local candidate home
    while IFS= read -r candidate; do
        for home in "$candidate"{,/Contents/Home,/libexec/openjdk.jdk/Contents/Home,/libexec,/lib/jvm}; do
            if [ -x "$home/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
                export JAVA_HOME=$home
                return 0
            fi
        done
    done <<<"$(jdk_candidates)"
    return 1
}

# Sets python to one that can make a virtual environment for the pinned test packages.
find_python() {
    for python in python3 python3.13 python3.12 python3.11 "$cache/conda/python/bin/python3"; do
        if "$python" -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return 0
        fi
    done
    return 1
}

# The tests' packages need Node 20.19. An older one on the PATH gives way to conda-forge's.
find_node() {
    local path recent='const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor < 2019 ? 1 : 0)'
    for path in "$PATH" "$cache/conda/node/bin:$PATH"; do
        if PATH=$path node -e "$recent" 2>/dev/null && PATH=$path have npm; then
            PATH=$path
            return 0
        fi
    done
    return 1
}

# The tests make their certificates with OpenSSL 3. An older one, or macOS's LibreSSL, gives way to conda-forge's.
find_openssl() {
    local path
    for path in "$PATH" "$cache/conda/openssl/bin:$PATH"; do
        case $(PATH=$path openssl version 2>/dev/null) in "OpenSSL "[3-9].*)
            PATH=$path
            return 0
            ;;
        esac
    done
    return 1
}

# Sets chromium to the browser that drives the talk page in tests. Chrome will do.
find_chromium() {
    for chromium in "${ANTIPHON_TEST_CHROMIUM:-}" chromium chromium-browser google-chrome \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" /Applications/Chromium.app/Contents/MacOS/Chromium; do
        if chromium=$(command -v "$chromium"); then
            return 0
        fi
    done
    return 1
}

# Sets llama_server. conda-forge's folder stays off the PATH, as it holds many other programs.
find_llama_server() {
    for llama_server in "${ANTIPHON_TEST_LLAMA_SERVER:-}" llama-server "$cache/conda/llama-server/bin/llama-server"; do
        if llama_server=$(command -v "$llama_server"); then
            return 0
        fi
    done
    return 1
}

# Sets compose to Docker Compose 2 or later, as a program of its own or as Docker's plug-in.
find_compose() {
    for compose in "${ANTIPHON_TEST_COMPOSE:-}" "$cache/conda/docker-compose/bin/docker-compose" \
        /usr/{libexec,lib,local/lib}/docker/cli-plugins/docker-compose "$HOME/.docker/cli-plugins/docker-compose"; do
        [ ! -x "$compose" ] || return 0
    done
    return 1
}

# Sets kubernetes to a folder with kubectl, kube-apiserver and etcd.
find_kubernetes() {
    kubernetes=${ANTIPHON_TEST_KUBERNETES:-$cache/conda/kubernetes/bin}
    [ -x "$kubernetes/kubectl" ] && [ -x "$kubernetes/kube-apiserver" ] && [ -x "$kubernetes/etcd" ]
}

# Sets promtool, which tests the alert rules.
find_promtool() {
    for promtool in "${ANTIPHON_TEST_PROMTOOL:-}" promtool "$cache/promtool/usr/bin/promtool"; do
        if promtool=$(command -v "$promtool"); then
            return 0
        fi
    done
    return 1
}

is_present() {
    case $1 in
        jdk) find_jdk ;;
        maven) have mvn ;;
        python) find_python ;;
        node) find_node ;;
        openssl) find_openssl ;;
        chromium) find_chromium ;;
        llama-server) find_llama_server ;;
        docker-compose) find_compose ;;
        kubernetes) find_kubernetes ;;
        *) have "$1" ;;
    esac
}

title_of() {
    case $1 in
        jdk) echo "JDK 25" ;;
        maven) echo Maven ;;
        python) echo "Python 3.11 or later" ;;
        node) echo "Node.js 20.19 or later" ;;
        openssl) echo "OpenSSL 3" ;;
        chromium) echo Chromium ;;
        llama-server) echo "llama.cpp's llama-server" ;;
        docker-compose) echo "Docker Compose" ;;
        kubernetes) echo "kubectl, kube-apiserver and etcd" ;;
        ffmpeg) echo FFmpeg ;;
        *) echo "$1" ;;
    esac
}

# Prints the first of these programs that exists, or nothing.
first_program() {
    local program
    for program in "$@"; do
        if have "$program"; then
            echo "$program"
            return
        fi
    done
}
