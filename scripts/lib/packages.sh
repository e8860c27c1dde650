# shellcheck shell=bash
# Finds the tools that a task needs. Missing ones are installed with apt where that is allowed;
# elsewhere the user is given the command.

# The packages of each need. A comma separates several, and a dash means that there is none.
package_table='
need          apt            dnf                    pacman        brew
cc            gcc,libc6-dev  gcc                    gcc           gcc
c++           g++            gcc-c++                gcc           gcc
make          make           make                   make          make
autoconf      autoconf       autoconf               autoconf      autoconf
automake      automake       automake               automake      automake
libtool       libtool        libtool                libtool       libtool
pkg-config    pkg-config     pkgconf-pkg-config     pkgconf       pkgconf
lua-headers   liblua5.4-dev  lua-devel              lua54         lua@5.4
microhttpd    libmicrohttpd-dev libmicrohttpd-devel libmicrohttpd libmicrohttpd
lua           lua5.4         lua                    lua54         lua@5.4
check         check          check-devel            check         check
busted        lua-busted     -                      lua54-busted  -
clang-format  clang-format   clang-tools-extra      clang         clang-format
clang-tidy    clang-tidy     clang-tools-extra      clang         llvm
luacheck      lua-check      -                      luacheck      luacheck
shellcheck    shellcheck     ShellCheck             shellcheck    shellcheck
gcovr         gcovr          gcovr                  gcovr         gcovr
scipy         python3-scipy  python3-scipy          python-scipy  scipy
jansson       libjansson-dev jansson-devel          jansson       jansson
zlib          zlib1g-dev     zlib-devel             zlib          zlib
luajit        luajit         luajit                 luajit        luajit
love          love           love                   love          love
xvfb-run      xvfb           xorg-x11-server-Xvfb   xorg-server-xvfb -
xauth         xauth          xorg-x11-xauth         xorg-xauth    -
mesa          libgl1,libgl1-mesa-dri mesa-dri-drivers mesa        -
zip           zip            zip                    zip           zip
sdl2          libsdl2-dev    SDL2-devel             sdl2-compat   sdl2
mpirun        openmpi-bin    openmpi                openmpi       open-mpi
ip            iproute2       iproute                iproute2      -
parallel      parallel       parallel               parallel      parallel
graphviz      graphviz       graphviz               graphviz      graphviz
node          nodejs         nodejs                 nodejs        node
npm           npm            npm                    npm           node
chromium      chromium       chromium               chromium      chromium
cmake         cmake          cmake                  cmake         cmake
git           git            git                    git           git
groff         groff-base     groff-base             groff         groff
luarocks      luarocks       luarocks               luarocks      luarocks
zsh           zsh            zsh                    zsh           zsh
clang         clang          clang                  clang         llvm
libfuzzer     libclang-rt-dev compiler-rt           compiler-rt   llvm
qemu-aarch64  qemu-user      qemu-user              qemu-user     -
arm-cc        gcc-aarch64-linux-gnu,libc6-dev-arm64-cross - - -
mingw         gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc mingw-w64
wine          wine,wine64    wine                   wine          -
emcc          emscripten     -                      emscripten    emscripten
'

# The pkg-config name of Lua 5.4.
lua_package() {
    local name
    for name in ${LUA_PC:-lua5.4 lua-5.4 lua54 lua}; do
        pkg-config --exists "$name >= 5.4.4 $name < 5.5" 2>/dev/null && echo "$name" && return
    done
    return 1
}

# The path of a stock Lua 5.4 interpreter.
stock_lua() {
    local name
    for name in lua5.4 lua54 lua; do
        [[ $("$name" -v 2>/dev/null) == "Lua 5.4"* ]] && command -v "$name" && return
    done
    return 1
}

# The path of a Python that has SciPy: the system's, if it does.
python_with_scipy() {
    local name
    for name in /usr/bin/python3 python3; do
        "$name" -c 'import scipy' 2>/dev/null && command -v "$name" && return
    done
    return 1
}

is_present() {
    case $1 in
    cc) [[ -n ${CC-} ]] || have cc || have gcc ;;
    libtool) have libtoolize || have glibtoolize ;;
    lua-headers) lua_package >/dev/null ;;
    mingw) have x86_64-w64-mingw32-gcc ;;
    arm-cc) have aarch64-linux-gnu-gcc ;;
    chromium) [[ -n ${CHROMIUM-} ]] || have chromium || have chromium-browser ;;
    lua) stock_lua >/dev/null ;;
    scipy) python_with_scipy >/dev/null ;;
    libfuzzer) compgen -G "$(clang -print-resource-dir 2>&1)/lib/*/libclang_rt.fuzzer*" >/dev/null ;;
    mesa) compgen -G '/usr/lib*/dri/swrast_dri.so' >/dev/null ||
        compgen -G '/usr/lib/*/dri/swrast_dri.so' >/dev/null ;;
    graphviz) have dot ;;
    ip) PATH=$PATH:/usr/sbin:/sbin have ip ;;
    jansson | sdl2 | zlib) pkg-config --exists "$1" 2>/dev/null ;;
    microhttpd) pkg-config --exists "libmicrohttpd >= 0.9.74" 2>/dev/null ;;
    check) pkg-config --exists check 2>/dev/null ;;
    *) have "$1" ;;
    esac
}

# packages_for MANAGER NEED: their names, on one line.
packages_for() {
    awk -v manager="$1" -v need="$2" '
        $1 == "need" { for (i = 2; i <= NF; i++) if ($i == manager) column = i }
        $1 == need && $column != "-" { gsub(",", " ", $column); print $column }
    ' <<<"$package_table"
}

# Fails where this is not a system with apt, or the user may not install.
install_with_apt() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    local item packages=() names
    have apt-get || return 1
    if ((EUID != 0)); then
        sudo -n true 2>/dev/null || return 1
        apt=(sudo -n "${apt[@]}")
    fi
    for item; do
        read -ra names <<<"$(packages_for apt "$item")"
        packages+=("${names[@]}")
    done
    say "Installing ${packages[*]}"
    "${apt[@]}" update >&2 </dev/null || say "Going on with the package lists that are here"
    "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >&2 </dev/null
}

explain_install() {
    local manager=apt install="sudo apt-get install" item found rocks=""
    if have apt-get; then
        :
    elif have dnf; then
        manager=dnf install="sudo dnf install"
    elif have pacman; then
        manager=pacman install="sudo pacman -S --needed"
    elif have brew; then
        manager=brew install="brew install"
    else
        install="(on Debian) $install"
    fi
    for item; do
        found=$(packages_for "$manager" "$item")
        install+=" ${found:-luarocks}"
        [[ -n $found ]] || rocks+=" $item"
    done
    say "Missing: $*. To install:"
    say "  $install"
    for item in $rocks; do
        say "  luarocks --lua-version 5.4 install $item"
    done
}

find_or_install() {
    local item needs missing=() toolchain="cc make autoconf automake libtool pkg-config lua-headers"
    toolchain+=" zlib jansson microhttpd"
    read -ra needs <<<"${*/#toolchain/$toolchain}"
    for item in "${needs[@]}"; do
        is_present "$item" || missing+=("$item")
    done
    ((${#missing[@]})) || return 0
    if ! install_with_apt "${missing[@]}"; then
        explain_install "${missing[@]}"
        exit 2
    fi
    for item in "${missing[@]}"; do
        is_present "$item" || die "$item is installed, but is too old or cannot be found"
    done
}

# need NEED...: returns once all are present, or ends the script. "toolchain" stands for all that
# a build takes. Scripts that run side by side take turns, so none sees a half-installed package.
need() {
    locked "${root:?}/scripts" find_or_install "$@" || exit 2
}

install_web_tools() {
    cd "${root:?}" || return
    cmp -s package-lock.json node_modules/.installed && return
    say "Installing the page's tools in node_modules"
    quietly npm ci --ignore-scripts --no-audit --no-fund &&
        cp package-lock.json node_modules/.installed
}

# Returns once node_modules has what package-lock.json lists, or ends the script.
need_web_tools() {
    need node npm
    locked "$root/web" install_web_tools || die "npm could not install the page's tools"
}
