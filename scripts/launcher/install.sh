# Installs missing tools: as root, or after asking. Otherwise it prints the commands that would.

# Prints the name of tool $2 under package manager $1, or nothing if that has none.
package_for() {
    case $1:$2 in
        apt-get:jdk) first_known apt-cache show -- openjdk-25-jdk-headless temurin-25-jdk ;;
        dnf:jdk) first_known dnf info -- java-25-openjdk-devel temurin-25-jdk ;;
        pacman:jdk) first_known pacman -Si -- jdk25-openjdk ;;
        apk:jdk) first_known apk info -- openjdk25-jdk ;;
        brew:jdk) echo openjdk@25 ;;
        conda:jdk) echo openjdk=25 ;;
        apt-get:python) echo python3-venv ;;
        dnf:python) echo python3.12 ;;
        apk:python) echo python3 ;;
        conda:python) echo python=3.12 ;;
        dnf:ffmpeg) echo ffmpeg-free ;;
        apt-get:chromium) first_known apt-cache show -- chromium chromium-browser ;;
        # A system whose own is too old has no newer one to install.
        apt-get:openssl | dnf:openssl) have openssl || echo openssl ;;
        brew:chromium) echo google-chrome ;;
        conda:llama-server) echo "'llama.cpp=*=cpu*'" ;;
        brew:llama-server) echo llama.cpp ;;
        conda:docker-compose) echo docker-compose ;;
        conda:kubernetes) echo kubernetes-client=1.34 kubernetes-server=1.34 etcd ;;
        *:llama-server | *:docker-compose | *:kubernetes) ;;
        conda:espeak-ng | conda:chromium | :*) ;;
        apt-get:node) apt_node_packages ;;
        brew:node) echo node ;;
        conda:node) echo nodejs=22 ;;
        *:node) echo nodejs npm ;;
        *) echo "$2" ;;
    esac
}

# first_known PROGRAM VERB -- PACKAGE...: prints the first package that the query knows.
first_known() {
    local package
    for package in "${@:4}"; do
        if "$1" "$2" "$package" 2>/dev/null </dev/null | grep -F "$package" >/dev/null; then
            echo "$package"
            return
        fi
    done
}

# Prints nothing where Node is too old, as on Debian 12 and Ubuntu 24.04.
apt_node_packages() {
    if apt-cache show nodejs 2>/dev/null </dev/null | grep -E '^Version: (20\.(19|[2-9][0-9])|2[1-9]|[3-9][0-9])\.' >/dev/null; then
        echo nodejs npm
    fi
}

refresh_command() {
    case $1 in
        apt-get) echo "${sudo}apt-get update -qq" ;;
        apk) echo "${sudo}apk update -q" ;;
    esac
}

install_command() {
    case $1 in
        apt-get) echo "${sudo}apt-get install -y -qq --no-install-recommends$2" ;;
        dnf) echo "${sudo}dnf install -y -q$2" ;;
        pacman) echo "${sudo}pacman -S --needed --noconfirm$2" ;;
        apk) echo "${sudo}apk add -q$2" ;;
        brew) echo "brew install$2" ;;
    esac
}

# Prints the commands that install these tools, one a line: the system's packages, or else conda-forge's.
install_plan() {
    local tool package packages=
    for tool in $1; do
        package=$(package_for "$manager" "$tool")
        if [ -n "$package" ]; then
            packages="$packages $package"
        elif [ -n "$conda" ] && [ -n "$(package_for conda "$tool")" ]; then
            printf '%s create -y -q -p %q --override-channels -c conda-forge %s\n' \
                "$conda" "$cache/conda/$tool" "$(package_for conda "$tool")"
        fi
    done
    if [ -n "$packages" ]; then
        [ -n "$refreshed" ] || refresh_command "$manager"
        install_command "$manager" "$packages"
    fi
}

# Advice for a tool that no package manager here has.
manual_step() {
    local system=linux processor=x64
    if [ "$1" != jdk ]; then
        echo "# install $(title_of "$1") and put it on the PATH"
        return
    fi
    [ "$(uname -s)" != Darwin ] || system=mac
    case $(uname -m) in arm64 | aarch64) processor=aarch64 ;; esac
    printf 'mkdir -p %q && curl -fL %s | tar -xzf - -C %q\n' "$cache/jdks" \
        "https://api.adoptium.net/v3/binary/latest/25/ga/$system/$processor/jdk/hotspot/normal/eclipse" "$cache/jdks"
}

show_commands() {
    local tool
    {
        install_plan "$1"
        for tool in $1; do
            [ -n "$(install_plan "$tool")" ] || manual_step "$tool"
        done
    } | sed 's/^/    /' >&2
}

missing_among() {
    local tool
    for tool in $1; do
        is_present "$tool" || printf '%s ' "$tool"
    done
}

titles_of() {
    local tool titles=
    for tool in $1; do
        titles="$titles, $(title_of "$tool")"
    done
    echo "${titles#, }"
}

user_agrees() {
    local answer
    [ -t 0 ] && [ -t 2 ] && [ -n "$(install_plan "$1")" ] || return 1
    say "Antiphon needs $(titles_of "$1"). It can run:"
    install_plan "$1" | sed 's/^/    /' >&2
    read -r -p "Go ahead? [y/N] " answer || return 1
    case $answer in y | Y | yes | Yes) ;; *) return 1 ;; esac
}

# Runs the given lines, and shows their output only if they fail. A failure does not stop the later ones.
run_commands() {
    local command output
    while IFS= read -r command; do
        [ -n "$command" ] || continue
        say "    $command"
        output=$(export DEBIAN_FRONTEND=noninteractive && eval "$command" 2>&1 </dev/null) ||
            say "$(tail -n 5 <<<"$output")"
    done <<<"$1"
}

# Makes sure of the tools named in $1, and sets JAVA_HOME. Only FFmpeg may stay missing.
require() {
    local missing manager conda sudo='' refreshed=''
    missing=$(missing_among "$1")
    if [ -n "$missing" ]; then
        manager=$(first_program apt-get dnf pacman apk brew)
        conda=$(first_program micromamba mamba conda)
        if [ "$(id -u)" = 0 ]; then
            say "Installing $(titles_of "$missing"):"
            # A fresh container has no package lists, and the plan depends on them.
            run_commands "$(refresh_command "$manager")"
            run_commands "$(refreshed=yes install_plan "$missing")"
        else
            sudo=$(first_program sudo doas)
            sudo="${sudo:-sudo} "
            if user_agrees "$missing"; then
                run_commands "$(install_plan "$missing")"
            fi
        fi
        missing=$(missing_among "$missing")
    fi
    if [ "$missing" = "ffmpeg " ]; then
        say "FFmpeg is missing; WAV and PCM work without it. To install it:"
        show_commands "$missing"
    elif [ -n "$missing" ]; then
        say "antiphon: missing $(titles_of "$missing"). Run this, and then try again:"
        show_commands "$missing"
        exit 1
    fi
    find_jdk
}
