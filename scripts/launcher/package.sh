# ./antiphon package: the launcher's build as an archive that needs no Maven, no git and no sources.

# texts_of ELEMENT XML: prints what each such element holds, one a line.
texts_of() {
    printf '%s\n' "$2" | sed "s|<$1>|\\
<$1>|g" | sed -n "s|^<$1> *\(.*\)</$1>.*|\1|p"
}

# Prints the licences that a pom in Maven's local repository states, or else those of its parent.
licences_of() {
    local xml licence parent artifact version folder=${1%/*}
    [ -f "$1" ] || return 0
    xml=$(tr '\r\n\t' '   ' <"$1" | tr -s ' ')
    if [[ $xml == *'<license>'* ]]; then
        while IFS= read -r licence; do
            echo "    $(texts_of name "$licence") $(texts_of url "$licence")"
        done <<<"$(texts_of license "$xml")"
    elif [[ $xml == *'<parent>'* ]]; then
        parent=$(texts_of parent "$xml")
        artifact=$(texts_of artifactId "$parent")
        version=$(texts_of version "$parent")
        parent=$(texts_of groupId "$parent" | tr . /)/$artifact/$version/$artifact-$version.pom
        while [ -n "$folder" ] && [ ! -f "$folder/$parent" ]; do
            folder=${folder%/*}
        done
        licences_of "$folder/$parent"
    fi
}

third_party_notices() {
    local jar jars folder artifact licences
    echo "The libraries in lib/, each unmodified, with the licences that its pom states."
    echo "A library's own licence and notice files are inside its jar, and its sources are on Maven Central."
    IFS=: read -r -a jars <"$build/dependencies" || true
    for jar in "${jars[@]}"; do
        folder=${jar%/*}
        artifact=${folder%/*}
        licences=$(licences_of "$folder/${artifact##*/}-${folder##*/}.pom")
        printf '\n%s\n%s\n' "${jar##*/}" "${licences:-    Its pom states none.}"
    done
}

# Fills the folder $1. No build may change the jars meanwhile.
lay_out_build() {
    local jar modules=
    for jar in "$build"/lib/*.jar; do
        modules=$modules$jar:
    done
    mkdir -p "$1" &&
        third_party_notices >"$1/THIRD-PARTY.txt" &&
        bash "$root/scripts/launcher/lay-out.sh" "$1" "$modules$(cat "$build/dependencies"):$build/identity"
}

# pack_folder NAME FILE: the archive says nothing of who made it, and holds none of macOS's own files.
pack_folder() {
    local owner=(--uid 0 --gid 0)
    [[ $(tar --version) != *GNU* ]] || owner=(--owner 0 --group 0)
    COPYFILE_DISABLE=1 tar -czf - --numeric-owner "${owner[@]}" -C "$build/package" "$1" >"$2"
}

run_package() {
    local name archive folder=${1:-$root/dist} usage="Usage: antiphon package [FOLDER]"
    case $folder in
        -h | --help)
            echo "$usage"
            echo "Builds the release archive into FOLDER, or dist in the checkout, and prints its path."
            return
            ;;
        -*) fail "unknown option $folder. $usage" 2 ;;
    esac
    [ $# -le 1 ] || fail "too many arguments. $usage" 2
    mkdir -p "$folder" 2>/dev/null || true
    [ -d "$folder" ] && [ -w "$folder" ] || fail "cannot write to the folder $folder"
    require_and_build jdk

    lock_build
    name=antiphon-$(sed -n 's/^id=\([^+]*\).*/\1/p' "$build/identity/antiphon-build.properties")
    archive=${folder%/}/$name.tar.gz
    rm -rf "$build/package"
    if ! { lay_out_build "$build/package/$name" && pack_folder "$name" "$archive.partial"; }; then
        rm -rf "$build/package" "$archive.partial"
        fail "cannot make $archive; is the disk full?"
    fi
    mv "$archive.partial" "$archive"
    rm -rf "$build/package"
    unlock_build
    echo "$archive"
}
