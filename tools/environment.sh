# shellcheck shell=bash
# Installs and activates the conda-forge environments. Sourced by ./dev, which sets $root.

# Outside the checkout, because conda packages do not survive a prefix with spaces in it.
cache=${FENCELINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fenceline}
micromamba_release=${FENCELINE_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0}

fail() {
  echo "dev: $*" >&2
  exit 1
}

sha256() {
  if [ "$(uname -s)" = Darwin ]; then shasum -a 256; else sha256sum; fi | cut -d' ' -f1
}

download_micromamba() {
  local platform file=$cache/micromamba
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) platform=linux-64 ;;
    Linux-aarch64) platform=linux-aarch64 ;;
    Darwin-x86_64) platform=osx-64 ;;
    Darwin-arm64) platform=osx-arm64 ;;
    *) fail "micromamba has no build for $(uname -sm); put conda on PATH" ;;
  esac
  local url=$micromamba_release/micromamba-$platform expected
  echo "dev: downloading $url" >&2
  if ! curl -fsSL -o "$file.part" "$url" || ! expected=$(curl -fsSL "$url.sha256"); then
    fail "could not download $url; check the network, or put micromamba, mamba or conda on PATH"
  fi
  if [ "$(sha256 <"$file.part")" != "${expected%%[[:space:]]*}" ]; then
    rm "$file.part"
    fail "the download of $url does not match its checksum; try again"
  fi
  chmod +x "$file.part"
  mv "$file.part" "$file"
}

find_installer() {
  command -v micromamba || command -v mamba || command -v conda || {
    [ -x "$cache/micromamba" ] || download_micromamba
    echo "$cache/micromamba"
  }
}

# Prints the prefix that holds the packages of the given file, installing them first if need be.
install_environment() {
  local packages prefix installer other_systems='\[linux\]'
  [ "$(uname -s)" != Linux ] || other_systems='^$'
  packages=$(grep -v "$other_systems" "$1" | sed -n 's/^  - \([^ ]*=[^ ]*\).*/\1/p')
  prefix=$cache/$(sha256 <<<"$packages" | cut -c1-12)
  if [ ! -e "$prefix/.complete" ]; then
    [[ $cache != *[[:space:]]* ]] || fail "conda packages cannot live in '$cache'; set FENCELINE_CACHE to a path without spaces"
    mkdir -p "$cache"
    installer=$(find_installer) || exit 1
    echo "dev: installing the packages of $1 in $prefix" >&2
    rm -rf "$prefix"
    # shellcheck disable=SC2086 # one word a package
    "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages >&2 ||
      fail "$installer could not install the packages of $1"
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

activate() {
  CONDA_PREFIX=$(install_environment "${root:?}/environment.yml") || exit 1
  export CONDA_PREFIX PATH=$CONDA_PREFIX/bin:$PATH
  export CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  # The Vulkan loader finds lavapipe and the validation layer here, beside the system's drivers.
  export XDG_DATA_DIRS=$CONDA_PREFIX/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
  export VK_ADD_LAYER_PATH=$CONDA_PREFIX/share/vulkan/explicit_layer.d
  if [ "$(uname -s)" = Darwin ] && command -v brew >/dev/null; then
    # Homebrew has what conda-forge lacks: SPIRV-Cross, and MoltenVK for those who want Vulkan too.
    local homebrew
    homebrew=$(brew --prefix)
    export CMAKE_PREFIX_PATH=$CMAKE_PREFIX_PATH:$homebrew XDG_DATA_DIRS=$XDG_DATA_DIRS:$homebrew/share:$homebrew/etc
  fi
}

activate_tools() {
  FENCELINE_TOOLS=$(install_environment "${root:?}/tools/environment.yml") || exit 1
  export FENCELINE_TOOLS
}

# Installs the given Debian packages where that needs no password. The tests that need them are left out elsewhere.
install_debian_packages() {
  command -v apt-get >/dev/null || return 0
  ! dpkg -s "$@" >/dev/null 2>&1 || return 0
  local as_root=(env)
  [ "$(id -u)" = 0 ] || as_root=(sudo -n env)
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"; } >&2; then
    [ -z "${CI:-}" ] || fail "could not install $*"
    echo "dev: some tests are left out until you run: sudo apt-get install $*" >&2
  fi
}
