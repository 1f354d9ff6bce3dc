# In a release this takes the place of build.sh: the jars are there, and there is nothing to build.

built_class_path() {
    local name path=
    while IFS= read -r name; do
        [ -e "$root/lib/$name" ] || fail "$root/lib/$name is missing; unpack the archive again"
        path=$path:$root/lib/$name
    done <"$root/lib/class-path"
    echo "${path#:}"
}

# A release never writes to its own folder. A cache in the temporary folder, as in the image, would not last until a
# second start, and so the first is spared the memory that archiving takes.
class_archive_folder() {
    local temporary=${scratch%/*}
    [[ $cache != "${temporary%/}"/* ]] && echo "$cache/classes"
}

build_is_stale() { return 1; }

build_if_stale() { :; }
