#!/usr/bin/env bash
# identify.sh FOLDER: writes FOLDER/antiphon-build.properties, which says what source this checkout holds.
# The launcher and Maven both run it, and dev.antiphon.stage.Build reads the result.
set -eo pipefail

mkdir -p "$1"
file=$(CDPATH='' cd -- "$1" && pwd)/antiphon-build.properties
CDPATH='' cd -- "$(dirname "$0")/../.."

# Eight hexadecimal digits that depend on the names and bytes of the sources, and not on their dates or folder.
checksum_of_sources() {
    local sum
    sum=$(find . \( -name '.?*' -o -name target -o -name node_modules -o -path '*/src/test' \) -prune -o \
        -type f \( -name pom.xml -o -path '*/src/main/*' \) -exec cksum {} + | LC_ALL=C sort | cksum)
    printf '%08x' "${sum%% *}"
}

# What git cannot vouch for counts as changed.
sources_are_committed() {
    local changes
    changes=$(git --no-optional-locks status --porcelain --untracked-files=all -- '*pom.xml' '*/src/main/*') &&
        [ -z "$changes" ]
}

version=$(sed -n 's|^    <version>\(.*\)</version>.*|\1|p' pom.xml)
# Without the first test, an archive unpacked inside some other repository would take that one's commit.
if [ -e .git ] && commit=$(git rev-parse --verify --quiet HEAD 2>/dev/null); then
    id=$version+${commit:0:7}
    sources_are_committed || id=$id.changed.$(checksum_of_sources)
else
    commit=
    id=$version+source.$(checksum_of_sources)
fi

# An unchanged file keeps its date, so that Maven packs no jar again for it.
text=$(printf 'id=%s\ncommit=%s' "$id" "$commit")
if [ "$text" != "$(cat "$file" 2>/dev/null)" ]; then
    echo "$text" >"$file.$$"
    mv "$file.$$" "$file"
fi
