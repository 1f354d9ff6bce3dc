# In a release this takes the place of build.sh: the jars are there, and there is nothing to build.

built_class_path() {
    local name path=
    while IFS= read -r name; do
        [ -e "$root/lib/$name" ] || fail "$root/lib/$name is missing; unpack the archive again"
        path=$path:$root/lib/$name
    done <"$root/lib/class-path"
    echo "${path#:}"
}

build_is_stale() { return 1; }

build_if_stale() { :; }
