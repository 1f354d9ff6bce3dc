#!/usr/bin/env bash
# lay-out.sh FOLDER CLASS_PATH: makes FOLDER a release, of this checkout's launcher and manual and of these classes.
# `./antiphon package` runs it, and so do the tests, with the classes that they are testing.
#
# antiphon, scripts/launcher  the launcher, without the parts that build and test
# lib/                        each entry of the class path
# lib/class-path              their names in order, one a line; the launcher knows a release by this file
set -eo pipefail

mkdir -p "$1/lib" "$1/cli" "$1/scripts/launcher"
release=$(CDPATH='' cd -- "$1" && pwd)

IFS=: read -r -a entries <<<"$2"
count=0
for entry in "${entries[@]}"; do
    [ -e "$entry" ] || continue
    count=$((count + 1))
    name=${entry##*/}
    [ ! -e "$release/lib/$name" ] || name=$count-$name
    cp -RL "$entry" "$release/lib/$name"
    echo "$name"
done >"$release/lib/class-path"

CDPATH='' cd -- "$(dirname "$0")/../.."
cp antiphon "$release"
cp cli/jvm.options "$release/cli"
cp scripts/launcher/{class-archive,find,install,release}.sh "$release/scripts/launcher"
schemas=eval/src/main/resources/dev/antiphon/eval/schemas
for path in README.md docs deploy eval/ci "$schemas" proto/src/main/proto scripts/examples; do
    if [ -e "$path" ]; then
        mkdir -p "$release/$(dirname "$path")"
        cp -R "$path" "$release/$path"
    fi
done
# Whatever the umask was, another user must be able to run it.
chmod -R u+w,go-w,a+rX "$release"
